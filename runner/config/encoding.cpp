#include "config/encoding.hpp"

#include "model/text.hpp"

#include <iconv.h>

#include <algorithm>

namespace runner {
namespace {

/// As in the YAML specification: by the byte-order mark, or by the zeros around a first ASCII
/// character.
const char* wide_encoding(std::string_view bytes) {
    using namespace std::string_view_literals;
    if (bytes.size() < 2) return nullptr;
    if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
    if (bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
    if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0)) return "UTF-16LE";
    if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0)) return "UTF-16BE";
    return nullptr;
}

std::string to_utf8(std::string bytes, const char* encoding, const Place& start) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        start.refuse("this system cannot read {}; save the file as UTF-8", encoding);
    }
    std::string text(2 * bytes.size(), '\0');
    char* in = bytes.data();
    char* out = text.data();
    std::size_t in_left = bytes.size();
    std::size_t out_left = text.size();
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
    if (in_left != 0) start.refuse("the file begins as {} but is cut short or damaged", encoding);
    text.resize(text.size() - out_left);
    return text;
}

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

std::string clean_text(std::string bytes, const std::shared_ptr<const Origin>& origin) {
    Place place{origin, 1, 1};
    if (const char* encoding = wide_encoding(bytes)) bytes = to_utf8(bytes, encoding, place);
    while (bytes.starts_with("\uFEFF")) bytes.erase(0, 3);
    std::string text = replaced(bytes, "\r\n", "\n");
    std::ranges::replace(text, '\r', '\n');
    for (std::string_view rest = text; !rest.empty(); ++place.line) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        check_line(line, place);
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    }
    return text;
}

}  // namespace runner
