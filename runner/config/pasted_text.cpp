#include "config/pasted_text.hpp"

#include <algorithm>

namespace runner {
namespace {

void check_line(std::string_view line, Place place) {
    const auto refuse_at = [&](std::size_t offset, const char* cause) {
        place.column = static_cast<int>(offset) + 1;
        place.refuse("{}", cause);
    };
    const auto* control = std::ranges::find_if(
        line, [](char byte) { return static_cast<unsigned char>(byte) < 0x20 && byte != '\t'; });
    if (control != line.end()) {
        refuse_at(static_cast<std::size_t>(control - line.begin()),
                  "a control character; this is not a text file");
    }
    const std::size_t content = line.find_first_not_of(" \t");
    if (content == std::string_view::npos || line[content] == '#') return;
    if (line.find('\t') < content) refuse_at(line.find('\t'), "a tab as indent; use spaces");
    if (line.substr(content).starts_with("\u00a0")) {
        refuse_at(content, "a no-break space as indent; use plain spaces");
    }
    const std::size_t key_end = line.find_first_of(":\"'");
    if (key_end != std::string_view::npos && line.substr(key_end).starts_with(":\u00a0")) {
        refuse_at(key_end + 1, "a no-break space after the colon; use a plain space");
    }
    if (line.starts_with("```")) refuse_at(0, "a Markdown code fence; remove this line");
}

}  // namespace

void refuse_slips(std::string_view text, const std::shared_ptr<const Origin>& origin) {
    Place place{origin, 1, 1};
    for (std::string_view rest = text; !rest.empty(); ++place.line) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        check_line(line, place);
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    }
}

}  // namespace runner
