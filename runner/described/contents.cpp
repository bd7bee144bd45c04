#include "described/contents.hpp"

#include "system/digest.hpp"
#include "system/host.hpp"
#include "text/units.hpp"

#include <clrunner/random.hpp>

#include <cmath>
#include <cstring>
#include <functional>
#include <future>

namespace runner {
namespace {

/// Calls `work(begin, end)` for a run on each core. Of several faults, the first run's comes out.
void on_all_cores(std::uint64_t count, std::uint64_t worth_a_thread,
                  const std::function<void(std::uint64_t, std::uint64_t)>& work) {
    const std::uint64_t threads = std::min(usable_cores(), count / worth_a_thread);
    if (threads < 2) return work(0, count);
    std::vector<std::future<void>> runs;
    runs.reserve(threads);
    for (std::uint64_t i = 0; i < threads; ++i) {
        runs.push_back(
            std::async(std::launch::async, work, count * i / threads, count * (i + 1) / threads));
    }
    for (auto& run : runs) run.get();
}

constexpr std::uint64_t quick_values_per_thread = 32768;

DataFile inspect(const ContentsSpec& spec, ElementType type) {
    try {
        return inspect_data_file(spec.at.text, type.scalar);
    } catch (const Refusal& fault) {
        spec.at.refuse("{}", fault.what());
    }
}

Number value_of(std::variant<Number, Expression>& value, const Bindings& moment) {
    auto* expression = std::get_if<Expression>(&value);
    return expression != nullptr ? (*expression)(moment) : std::get<Number>(value);
}

std::string holder_text(const ContentsSpec& spec) {
    return spec.kind == ContentsKind::file ? spec.at.text : "the list";
}

std::vector<std::string> with_index(std::vector<std::string> variables) {
    variables.emplace_back("i");
    return variables;
}

}  // namespace

std::optional<std::uint64_t> elements_in(const ContentsSpec& spec, ElementType type) {
    if (spec.kind != ContentsKind::list && spec.kind != ContentsKind::file) return std::nullopt;
    const DataFile file =
        spec.kind == ContentsKind::file ? inspect(spec, type) : DataFile{0, spec.values.size()};
    const std::uint64_t each = type.lanes == 3 && file.last_extent == 4 ? 4 : type.lanes;
    if (file.values == 0) spec.at.refuse("{} is empty", holder_text(spec));
    if (file.values % each != 0) {
        spec.at.refuse("{} has {}, which are not whole elements of {}", holder_text(spec),
                       counted(file.values, "value"), type.name());
    }
    return file.values / each;
}

Contents::Contents(const ContentsSpec& spec, const Scope& scope, Use use)
    : spec_{&spec}, scope_{&scope}, use_{std::move(use)}, shape_{scope.buffers[use_.buffer]} {
    if (spec.kind == ContentsKind::formula) {
        Expression formula{spec.values.front(), scope, with_index(use_.variables)};
        note(formula);
        std::array<std::byte, 8> trial{};
        if (is_fixed() && formula.variables_used().empty() && !has_sum_) {
            store(formula.written(), formula(), trial.data());
        }
        return;
    }
    std::uint64_t held = spec.values.size();
    if (spec.kind == ContentsKind::file) held = (file_ = inspect(spec, shape_.type)).values;
    const bool with_gaps =
        spec.kind == ContentsKind::file && held * shape_.type.scalar_bytes() == shape_.bytes();
    if (spec.kind != ContentsKind::random && held != shape_.components() && !with_gaps) {
        spec.at.refuse("{} has {}, and the buffer {} takes {}{}", holder_text(spec),
                       counted(held, "value"), shape_.name, shape_.components(),
                       shape_.type.lanes == 1
                           ? ""
                           : fmt::format(" ({} of {})", shape_.count, shape_.type.name()));
    }
    read_values();
    if (spec.kind == ContentsKind::random && is_fixed()) std::ignore = bounds({});
}

void Contents::read_values() {
    std::array<std::byte, 8> trial{};
    for (const Written& written : spec_->values) {
        Expression expression{written, *scope_, use_.variables};
        note(expression);
        if (expression.buffers_read().empty() && expression.variables_used().empty()) {
            store(written, std::get<Number>(values_.emplace_back(expression())), trial.data());
        } else {
            values_.emplace_back(std::move(expression));
        }
    }
}

void Contents::note(const Expression& expression) {
    buffers_read_.insert(expression.buffers_read().begin(), expression.buffers_read().end());
    const auto& used = expression.variables_used();
    uses_loops_ = uses_loops_ || (!used.empty() && *used.begin() < use_.variables.size());
    has_sum_ = has_sum_ || expression.has_sum();
}

void Contents::store(const Written& written, const Number& number, std::byte* to) const {
    if (shape_.type.store(number, to)) return;
    written.refuse("in the buffer {}, {}", shape_.name, shape_.type.misfit(number));
}

void Contents::make(const Array& piece, std::uint64_t first, std::uint64_t seed,
                    const Bindings& moment) {
    const std::uint64_t first_component = first * piece.type.lanes;
    switch (spec_->kind) {
        case ContentsKind::random: return make_random(piece, first_component, seed, moment);
        case ContentsKind::formula: return make_by_formula(piece, first_component, moment);
        case ContentsKind::file: return read_from_file(piece, first);
        default: break;
    }
    for (std::uint64_t i = 0; i < piece.components(); ++i) {
        store(spec_->values[first_component + i], value_of(values_[first_component + i], moment),
              piece.at(i));
    }
}

std::pair<Number, Number> Contents::bounds(const Bindings& moment) {
    const ElementType type = shape_.type;
    if (values_.empty()) {
        return type.is_float() ? std::pair{Number{0}, Number{1}}
                               : std::pair{Number{0, type.least()}, Number{0, type.most()}};
    }
    std::array<Number, 2> both{value_of(values_[0], moment), value_of(values_[1], moment)};
    for (std::size_t i = 0; i < both.size(); ++i) {
        std::array<std::byte, 8> trial{};
        store(spec_->values[i], both.at(i), trial.data());
        if (!std::isfinite(both.at(i).value)) spec_->values[i].refuse("a bound must be finite");
    }
    const auto& [low, high] = both;
    if (type.is_float() ? low.value > high.value : low.whole() > high.whole()) {
        spec_->at.refuse("the bounds run backwards; write [{}, {}]", high.text(), low.text());
    }
    return {low, high};
}

void Contents::make_random(const Array& piece, std::uint64_t first, std::uint64_t seed,
                           const Bindings& moment) {
    // By name, so that a buffer keeps its values when others come and go.
    const std::string key = digest_of(shape_.name + use_.stream).substr(0, 16);
    const clrunner::Random random{seed, std::stoull(key, nullptr, 16)};
    const std::pair<Number, Number> range = bounds(moment);
    const ElementType type = piece.type;
    const Whole least = type.is_float() ? 0 : *range.first.whole();
    const Whole choices = type.is_float() ? 0 : *range.second.whole() - least + 1;
    const auto unused_bits = static_cast<unsigned>(64 - type.digits());
    const double step = std::ldexp(1, -type.digits());
    on_all_cores(
        piece.components(), quick_values_per_thread, [&](std::uint64_t begin, std::uint64_t end) {
            for (std::uint64_t i = begin; i < end; ++i) {
                const auto bits = random.at<std::uint64_t>(first + i);
                if (type.is_float()) {
                    const double share = static_cast<double>((bits >> unused_bits) + 1) * step;
                    type.store({std::lerp(range.first.value, range.second.value, share)},
                               piece.at(i));
                } else {
                    __extension__ using Product = unsigned __int128;
                    const Product scaled = bits * static_cast<Product>(choices);
                    type.store({0, least + static_cast<Whole>(scaled >> 64U)}, piece.at(i));
                }
            }
        });
}

void Contents::make_by_formula(const Array& piece, std::uint64_t first, const Bindings& moment) {
    const Written& written = spec_->values.front();
    const bool may_overflow = use_.expected && piece.type.is_float();
    on_all_cores(
        piece.components(), has_sum_ ? 1 : quick_values_per_thread,
        [&](std::uint64_t begin, std::uint64_t end) {
            Expression formula{written, *scope_, with_index(use_.variables)};
            std::vector<double> variables{moment.variables.begin(), moment.variables.end()};
            variables.resize(use_.variables.size() + 1);
            const bool varies = formula.variables_used().contains(use_.variables.size());
            Number value;
            for (std::uint64_t i = begin; i < end; ++i) {
                variables.back() = static_cast<double>(first + i);
                if (varies || i == begin) value = formula({variables, moment.reader});
                if (piece.type.store(value, piece.at(i)) || may_overflow) continue;
                written.refuse("for {}[{}], {}", shape_.name, first + i, piece.type.misfit(value));
            }
        });
}

void Contents::read_from_file(const Array& piece, std::uint64_t first) const {
    const std::uint64_t stored_each = file_.values / shape_.count * piece.type.scalar_bytes();
    read_file_part(spec_->at.text, file_.offset + first * stored_each,
                   {piece.data, piece.count * stored_each});
    const std::uint64_t each = piece.type.bytes();
    // From the end, since each 3-vector moves towards it.
    for (std::uint64_t i = stored_each == each ? 0 : piece.count; i-- > 0;) {
        std::memmove(piece.data + i * each, piece.data + i * stored_each, stored_each);
        std::memset(piece.data + i * each + stored_each, 0, each - stored_each);
    }
}

}  // namespace runner
