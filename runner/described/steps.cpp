#include "described/steps.hpp"

#include <algorithm>

namespace runner {
namespace {

class StepReader {
public:
    explicit StepReader(const Scope& scope) : scope_{&scope} {}

    std::vector<ReadyStep> read(const std::vector<StepSpec>& specs) {
        std::vector<ReadyStep> steps;
        for (const StepSpec& spec : specs) {
            ReadyStep& step = steps.emplace_back();
            step.spec = &spec;
            for (const Written& name : spec.buffers) step.buffers.push_back(scope_->buffer(name));
            switch (spec.kind) {
                case StepKind::launch: read_launch(step); break;
                case StepKind::loop: read_loop(step); break;
                case StepKind::swap:
                case StepKind::copy: check_pair(step); break;
                case StepKind::fill: read_fill(step); break;
                case StepKind::write:
                    step.contents.emplace(
                        spec.contents, *scope_,
                        Contents::Use{step.buffers[0], variables_, fmt::format(" {}", ++writes_)});
            }
        }
        return steps;
    }

private:
    static void note(ReadyStep& step, const Expression& expression) {
        step.reads_device = step.reads_device || !expression.buffers_read().empty();
        step.loops_used.insert(expression.variables_used().begin(),
                               expression.variables_used().end());
    }

    void read_launch(ReadyStep& step) {
        for (const ArgumentSpec& spec : step.spec->arguments) {
            for (const Expression& value :
                 step.arguments.emplace_back(spec, *scope_, variables_).values) {
                note(step, value);
            }
        }
        const auto read_list = [&](const std::vector<Written>& list,
                                   std::vector<Expression>& into) {
            for (const Written& extent : list)
                note(step, into.emplace_back(extent, *scope_, variables_));
        };
        read_list(step.spec->global, step.global);
        read_list(step.spec->local, step.local);
        read_list(step.spec->offset, step.offset);
    }

    void read_loop(ReadyStep& step) {
        const StepSpec& spec = *step.spec;
        const std::string& name = spec.name.text;
        if (name == "size" || scope_->params.contains(name) || scope_->is_buffer(name) ||
            (spec.name.given() && std::ranges::count(variables_, name) > 0)) {
            spec.name.refuse("the name {} is taken; give the loop's variable another", name);
        }
        note(step, step.count.emplace(spec.count, *scope_, variables_));
        variables_.push_back(name);
        step.body = read(spec.body);
        if (spec.until.given()) step.until.emplace(spec.until, *scope_, variables_);
        variables_.pop_back();
        for (const ReadyStep& inner : step.body) {
            step.loops_used.insert(inner.loops_used.begin(), inner.loops_used.end());
        }
    }

    /// The value is read as a typed argument is. One number serves all the lanes of a vector.
    void read_fill(ReadyStep& step) {
        const ElementType type = scope_->buffers[step.buffers[0]].type;
        const ContentsSpec& value = step.spec->contents;
        step.fill_value = std::make_unique<ArgumentSpec>(ArgumentSpec{
            ArgumentKind::typed,
            {value.values.size() == 1 ? type.scalar_name() : type.name(), value.at.place},
            value.values});
        for (const Expression& lane :
             step.arguments.emplace_back(*step.fill_value, *scope_, variables_).values) {
            note(step, lane);
        }
    }

    void check_pair(const ReadyStep& step) const {
        const BufferShape& first = scope_->buffers[step.buffers[0]];
        const BufferShape& second = scope_->buffers[step.buffers[1]];
        const bool swap = step.spec->kind == StepKind::swap;
        const char* what = swap ? "a swap" : "a copy";
        if (&first == &second)
            step.spec->name.refuse("{} takes two buffers, not {} twice", what, first.name);
        if (swap && (first.whole || second.whole))
            step.spec->name.refuse("a part of a buffer cannot be swapped");
        if (first.bytes() != second.bytes() || (swap && first.type != second.type)) {
            step.spec->name.refuse(
                "{} takes buffers of one {}, but {} has {} of {} and {} has {} of {}", what,
                swap ? "type and count" : "size", first.name, first.count, first.type.name(),
                second.name, second.count, second.type.name());
        }
    }

    const Scope* scope_;
    std::vector<std::string> variables_;
    std::size_t writes_ = 0;
};

class Rehearsal {
public:
    void walk(std::vector<ReadyStep>& steps) {
        for (ReadyStep& step : steps) {
            if (step.spec->kind == StepKind::loop) {
                walk_loop(step);
                continue;
            }
            if (step.spec->kind != StepKind::swap) count_.add({1, 0}, 1, *step.spec);
            if (step.reads_device) continue;
            // A launch of nothing does not work out its arguments.
            if (step.spec->kind == StepKind::launch && step.extents({variables_}).empty()) continue;
            for (Argument& argument : step.arguments) {
                if (argument.kind() == Argument::Kind::local) argument.local_bytes({variables_});
                if (argument.kind() == Argument::Kind::value) argument.bytes({variables_});
            }
        }
    }

private:
    void walk_loop(ReadyStep& loop) {
        // Its body may never run.
        if (loop.reads_device) return;
        std::uint64_t passes = loop.count->count("count", 0, {variables_});
        if (loop.until) passes = std::min<std::uint64_t>(passes, 1);
        count_.add({0, 1}, passes, *loop.spec);
        const bool passes_differ = loop.loops_used.contains(variables_.size());
        variables_.push_back(0);
        for (std::uint64_t pass = 0; pass < passes; ++pass) {
            const StepCount before = count_;
            variables_.back() = static_cast<double>(pass);
            walk(loop.body);
            if (passes_differ) continue;
            count_.add({count_.commands - before.commands, count_.passes - before.passes},
                       passes - 1, *loop.spec);
            break;
        }
        variables_.pop_back();
    }

    std::vector<double> variables_;
    StepCount count_;
};

}  // namespace

bool Extents::empty() const {
    return std::ranges::count(std::span{global}.first(dimensions), 0U) > 0;
}

Extents ReadyStep::extents(const Bindings& moment, std::span<const std::uint64_t> required) {
    Extents extents{global.size()};
    for (std::size_t i = 0; i < global.size(); ++i) {
        extents.global.at(i) = global[i].count("global", 0, moment);
    }
    for (std::size_t i = 0; i < global.size() && !extents.empty(); ++i) {
        if (!offset.empty()) extents.offset.at(i) = offset[i].count("offset", 0, moment);
        if (local.empty() && required.empty()) continue;
        const std::size_t group = local.empty() ? required[i] : local[i].count("local", 1, moment);
        extents.local.at(i) = group;
        extents.global.at(i) = (extents.global.at(i) + group - 1) / group * group;
    }
    return extents;
}

std::vector<ReadyStep> ready_steps(const std::vector<StepSpec>& specs, const Scope& scope) {
    return StepReader{scope}.read(specs);
}

void StepCount::add(const StepCount& each, std::uint64_t times, const StepSpec& step) {
    times = std::min(times, step_limits::passes + 1);
    commands += each.commands * times;
    passes += each.passes * times;
    if (commands > step_limits::commands) {
        step.name.refuse(
            "an iteration has more than the limit of {} launches, fills, copies and writes",
            step_limits::commands);
    }
    if (passes > step_limits::passes) {
        step.name.refuse("an iteration has more than the limit of {} passes of loops",
                         step_limits::passes);
    }
}

void rehearse(std::vector<ReadyStep>& steps) {
    Rehearsal{}.walk(steps);
}

}  // namespace runner
