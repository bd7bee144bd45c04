// Text laid out for a terminal of 100 columns.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace runner {

inline constexpr std::size_t page_width = 100;

/// Colours, if they are wanted.
class Style {
public:
    Style() = default;
    /// Colour only on a terminal, and not under NO_COLOR.
    static Style for_descriptor(int descriptor);

    [[nodiscard]] std::string strong(const std::string& text) const { return paint("1", text); }
    [[nodiscard]] std::string bad(const std::string& text) const { return paint("31", text); }
    [[nodiscard]] std::string good(const std::string& text) const { return paint("32", text); }

private:
    [[nodiscard]] std::string paint(const char* code, const std::string& text) const;

    bool coloured_ = false;
};

/// Breaks lines at spaces to fit the page. A word that is too long stays whole, to be copied.
std::string wrapped(std::string_view text, std::size_t indent = 0, std::size_t hanging = 0);

class Columns {
public:
    /// `alignment` has an 'l' or an 'r' for each column.
    Columns(std::string alignment, std::vector<std::string> header);

    void row(std::vector<std::string> cells);
    /// Finished text that follows the last row.
    void note(const std::string& text) { rows_.back().notes += text; }

    /// Leaves out a column that has only its header.
    [[nodiscard]] std::string text() const;
    [[nodiscard]] bool empty() const { return rows_.size() == 1; }

private:
    struct Row {
        std::vector<std::string> cells;
        std::string notes;
    };

    [[nodiscard]] std::vector<std::size_t> widths() const;

    std::string alignment_;
    std::vector<Row> rows_;
};

}  // namespace runner
