#include "report/columns.hpp"

#include "system/host.hpp"
#include "text/text.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <span>

namespace runner {

Style Style::for_descriptor(int descriptor) {
    Style style;
    style.coloured_ =
        isatty(descriptor) != 0 && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
    return style;
}

std::string Style::paint(const char* code, const std::string& text) const {
    return coloured_ ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : text;
}

std::string wrapped(std::string_view text, std::size_t indent, std::size_t hanging) {
    std::string result;
    for (const std::string& paragraph : split(printable(text), "\n")) {
        std::string line = std::string(indent, ' ') + paragraph;
        while (characters(line) > page_width) {
            const std::size_t words = line.find_first_not_of(' ');
            std::size_t gap = line.rfind(' ', page_width);
            if (gap == std::string::npos || gap < words)
                gap = line.find(' ', std::max(words, page_width));
            if (gap == std::string::npos) break;
            result.append(line, 0, gap) += '\n';
            line.replace(0, gap + 1, indent + hanging, ' ');
        }
        result.append(line) += '\n';
    }
    return result;
}

Columns::Columns(std::string alignment, std::vector<std::string> header)
    : alignment_{std::move(alignment)} {
    row(std::move(header));
}

void Columns::row(std::vector<std::string> cells) {
    cells.resize(alignment_.size());
    for (std::string& cell : cells) cell = one_line(cell);
    rows_.push_back({std::move(cells), ""});
}

std::vector<std::size_t> Columns::widths() const {
    std::vector<std::size_t> widths(alignment_.size());
    for (std::size_t column = 0; column < widths.size(); ++column) {
        for (const Row& row : std::span{rows_}.subspan(1)) {
            widths[column] = std::max(widths[column], characters(row.cells[column]));
        }
        if (widths[column] > 0) {
            widths[column] = std::max(widths[column], characters(rows_.front().cells[column]));
        }
    }
    return widths;
}

std::string Columns::text() const {
    const std::vector<std::size_t> width = widths();
    std::size_t roomy = 0;
    for (const std::size_t each : width) roomy += each > 0 ? each + 2 : 0;
    const std::size_t gap = roomy > page_width ? 1 : 2;
    std::string text;
    for (const Row& row : rows_) {
        std::string line;
        for (std::size_t column = 0; column < width.size(); ++column) {
            if (width[column] == 0) continue;
            const std::string& cell = row.cells[column];
            const std::string padding(width[column] - characters(cell), ' ');
            line.append(gap, ' ') += alignment_[column] == 'l' ? cell + padding : padding + cell;
        }
        line.erase(line.find_last_not_of(' ') + 1);
        text.append(line).append("\n").append(row.notes);
    }
    return text;
}

}  // namespace runner
