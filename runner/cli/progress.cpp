#include "cli/progress.hpp"

#include "cli/console.hpp"
#include "run/shards.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>

namespace runner {
namespace {

std::size_t terminal_columns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(bool quiet, bool shares_terminal)
    : quiet_{quiet},
      terminal_{!shares_terminal && isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb"} {}

void Progress::begin(const Cases& cases, bool is_retest) {
    if (is_retest && !quiet_) {
        print_diagnostic("measuring " + counted(cases.size(), "suspect") + " again");
    }
    cases_ = cases.size();
    done_ = 0;
    cost_ = cost_done_ = 0;
    for (const Case* test_case : cases) cost_ += estimated_cost(*test_case);
    began_ = Clock::now();
}

RunObserver Progress::observer() {
    return {.began = [this](const Cases& cases, bool is_retest) { begin(cases, is_retest); },
            .started = [this](const Case& test_case) { draw_bar(test_case.id); },
            .tried = [this](const Case& test_case,
                            const SearchProgress& search) { tried(test_case, search); },
            .finished = [this](const Case& test_case, const Record& record,
                               bool runs_again) { finished(test_case, record, runs_again); },
            .ended = [this] { erase_bar(); },
            .warn =
                [this](const std::string& warning) {
                    erase_bar();
                    print_warning(warning);
                }};
}

void Progress::erase_bar() {
    if (std::exchange(bar_drawn_, false)) write_all(STDERR_FILENO, "\r\x1b[K");
}

void Progress::draw_line(double share, const std::string& text) {
    if (quiet_ || !terminal_) return;
    constexpr std::size_t width = 20;
    const std::string line =
        fmt::format("[{:-<{}}] {}", std::string(static_cast<std::size_t>(width * share), '#'),
                    width, one_line(text));
    write_all(STDERR_FILENO, "\r\x1b[K" + printable(line.substr(0, terminal_columns() - 1)));
    bar_drawn_ = true;
}

void Progress::draw_bar(const std::string& id) {
    std::string text = fmt::format("{}/{}", done_, cases_);
    if (done_ > 0) {
        const double left = seconds_since(began_) * (cost_ - cost_done_) / cost_done_;
        text += fmt::format(", {} left", duration_text(std::ceil(left)));
    }
    draw_line(cost_done_ / cost_, text + "  " + id);
}

void Progress::tried(const Case& test_case, const SearchProgress& search) {
    const std::string text =
        fmt::format("trial {}/{}, {}", search.tried, search.planned,
                    search.best == nullptr
                        ? "none has passed"
                        : "best " + time_text(search.best->median_ns) + ": " + search.best->text());
    draw_line(static_cast<double>(search.tried) / static_cast<double>(search.planned), text);
    if (!quiet_ && !terminal_ && search.improved)
        print_diagnostic(one_line(test_case.id + ": " + text));
}

void Progress::finished(const Case& test_case, const Record& record, bool runs_again) {
    if (!runs_again) {
        ++done_;
        cost_done_ += estimated_cost(test_case);
    }
    erase_bar();
    if (quiet_ || (terminal_ && !record.needs_a_look())) return;
    const Phase* phase = record.main_phase();
    print_diagnostic(fmt::format("[{}/{}] {} {}: {}", done_, cases_,
                                 record.outcome_word() + (runs_again ? ", and to run again" : ""),
                                 one_line(record.id),
                                 phase != nullptr ? phase->name + " " + time_text(phase->median_ns)
                                                  : first_line(record.reason)));
}

}  // namespace runner
