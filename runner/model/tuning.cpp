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
    return all;
}

std::string Trial::failure_kind() const {
    const bool of_build = reason.find(" does not build") != std::string::npos ||
                          reason.find(" does not compile") != std::string::npos;
    return status == Status::error && of_build ? "did not build" : name_of(status);
}

}  // namespace runner
