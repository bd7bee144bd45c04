// Shows how far a run has come: a bar on a terminal, and elsewhere a line per case.
#pragma once

#include "supervisor/campaign.hpp"

#include <string>
#include <vector>

namespace runner {

class Progress {
public:
    explicit Progress(bool quiet);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { erase_bar(); }

    void begin(const std::vector<const Case*>& cases);
    void erase_bar();
    CampaignObserver observer();

private:
    void draw_bar(const std::string& id);
    void finished(const Case& which, const Record& record);

    bool quiet_;
    bool terminal_;
    bool bar_drawn_ = false;
    std::size_t cases_ = 0;
    std::size_t done_ = 0;
    double cost_ = 0;
    double cost_done_ = 0;
    Clock::time_point began_;
};

}  // namespace runner
