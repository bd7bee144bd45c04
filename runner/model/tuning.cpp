#include "model/tuning.hpp"

namespace runner {

std::string TunedValues::text() const {
    std::string all;
    for (const Values* values : {&params, &settings}) {
        for (const auto& [name, value] : *values) {
            const std::string shown = to_text(value);
            all += fmt::format("{}{}={}", all.empty() ? "" : " ", name,
                               name == "kernel" ? shown.substr(shown.rfind('/') + 1) : shown);
        }
    }
    return all.empty() ? "the default" : all;
}

}  // namespace runner
