// Shows how far a run has come: a bar on a terminal, and elsewhere a line per case.
#pragma once

#include "run/schedule.hpp"

#include <string>
#include <vector>

namespace runner {

class Progress {
public:
    /// There is no bar if another program shares the terminal.
    Progress(bool quiet, bool shares_terminal);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { erase_bar(); }

    RunObserver observer();

private:
    void begin(const Cases& cases, bool is_retest);
    void erase_bar();
    void draw_bar(const std::string& id);
    void draw_line(double share, const std::string& text);
    void tried(const Case& test_case, const SearchProgress& search);
    void finished(const Case& test_case, const Record& record, bool runs_again);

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
