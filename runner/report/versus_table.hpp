// The answers of `versus`: a line for each case, and a mean over its sizes.
#pragma once

#include "model/record.hpp"
#include "report/columns.hpp"

#include <map>

namespace runner {

class VersusTables {
public:
    /// Passes over a record that was not compared.
    void add(const Record& record);
    [[nodiscard]] std::string text(const Style& style) const;

private:
    struct Side {
        std::string value;
        std::vector<std::vector<std::string>> rows{};
        std::vector<Ratio> by_size{};
    };
    /// By title.
    std::map<std::string, std::vector<Side>> tables_;
};

}  // namespace runner
