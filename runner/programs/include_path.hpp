// Lets a driver's preprocessor find a source's includes, and no other files of those names.
#pragma once

#include "programs/source.hpp"

#include <string>
#include <vector>

namespace runner {

/// To be alive during the build.
class IncludePath {
public:
    explicit IncludePath(const Source& source);
    IncludePath(const IncludePath&) = delete;
    IncludePath& operator=(const IncludePath&) = delete;
    ~IncludePath();

    [[nodiscard]] std::string options() const;
    /// A build log, with the source and the folders under their own names.
    [[nodiscard]] std::string readable(std::string log) const;

private:
    const Source* source_;
    std::vector<Descriptor> folders_;
    Descriptor working_directory_;
};

}  // namespace runner
