#include "capture/checks.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "capture/names.hpp"

namespace runner {
namespace {

using watch::Entry;

/// What tells a read from others, whatever the device and the kernel's variant.
struct ReadKey {
    std::size_t buffer = 0;  ///< Counted in the order in which buffers are first read.
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    bool follows_launch = false;

    bool operator==(const ReadKey&) const = default;
};

/// With their places among the commands.
std::vector<std::pair<ReadKey, std::size_t>> reads_of(const Recording& recording) {
    std::vector<std::pair<ReadKey, std::size_t>> reads;
    std::map<std::uint64_t, std::size_t> order;
    bool launched = false;
    for (std::size_t i = 0; i < recording.commands.size(); ++i) {
        const RecordedCommand& command = recording.commands[i];
        launched = launched || command.is_launch();
        if (command.kind != Entry::read) continue;
        const auto [buffer, offset, bytes] = command.region;
        reads.emplace_back(ReadKey{order.try_emplace(buffer, order.size()).first->second, offset,
                                   bytes, std::exchange(launched, false)},
                           i);
    }
    return reads;
}

std::string difference(const RecordedCommand& read) {
    if (!read.check || !is_file(read.file)) return "";
    const ElementType type = read.check->type.value();
    std::string actual = read_data(read.file);
    std::string expected = read_data(read.check->file);
    const Field& field = read.check->field;
    const auto array = [&](std::string& bytes) {
        Array view{type, 0, reinterpret_cast<std::byte*>(bytes.data()) + field.offset,
                   read.check->struct_bytes, field.values()};
        view.count = bytes.size() / view.element_bytes();
        return view;
    };
    Differences differences{read.check->tolerance, std::nullopt, field};
    differences.add(array(actual), array(expected), 0);
    return differences.any() ? differences.text(read.check->name) : "";
}

/// The runner learns types and macros from launches of its own. One that was never answered stays,
/// since the case failed in it.
void drop_questions_to_the_compiler(Recording& recording) {
    std::set<std::uint64_t> asked;
    std::set<std::uint64_t> answered;
    for (const RecordedCommand& command : recording.commands) {
        if (command.kernel == "clrunner_read_types" || command.kernel == "clrunner_read_macro")
            asked.insert(command.arguments.at(0).region.buffer);
        if (command.kind == Entry::read && asked.contains(command.region.buffer))
            answered.insert(command.region.buffer);
    }
    std::erase_if(recording.commands, [&](const RecordedCommand& command) {
        return std::ranges::any_of(command.regions(), [&](const Region& region) {
            return answered.contains(region.buffer);
        });
    });
}

}  // namespace

void keep_what_the_case_did(Recording& recording) {
    drop_questions_to_the_compiler(recording);
    std::set<std::uint64_t> near;
    const auto add = [&](const RecordedCommand& command) {
        for (const Region& region : command.regions()) near.insert(region.buffer);
    };
    for (const RecordedCommand& command : recording.commands) {
        if (command.is_launch() || command.kind == Entry::copy || command.kind == Entry::read)
            add(command);
    }
    // With none of those, the case failed in one of the others.
    if (!near.empty()) {
        std::erase_if(recording.commands, [&](const RecordedCommand& command) {
            return !command.is_launch() && !near.contains(command.region.buffer);
        });
    }
    recording.drop_unused();
}

void expect_as_in(const Recording& good, bool every_read, Recording& recording) {
    const auto theirs = reads_of(good);
    const auto ours = reads_of(recording);
    for (std::size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
        if (ours[i].first != theirs[i].first) return;
        const RecordedCommand& right = good.commands[theirs[i].second];
        std::optional<Check> check = right.check;
        if (!check && every_read && is_file(right.file)) check = Check{right.file};
        recording.commands[ours[i].second].check = check;
    }
}

std::string settle_checks(Recording& recording, bool must_fail) {
    std::vector<RecordedCommand*> loose;
    for (RecordedCommand& read : recording.commands) {
        if (!read.check || read.check->type) continue;
        const RecordedBuffer& buffer = recording.buffers.at(read.region.buffer);
        const ElementType type = fitting_type(buffer.type, read.region);
        read.check = {
            read.check->file, buffer.name, type, {.relative = usual_relative_error(type)}};
        if (type.is_float()) loose.push_back(&read);
    }
    for (const RecordedCommand& read : recording.commands) {
        if (std::string text = difference(read); !text.empty()) return text;
    }
    if (!must_fail || loose.empty()) return "";
    // A verifier's last pass is often on whole numbers, whose sums are exact.
    loose.back()->check->tolerance = {};
    return difference(*loose.back());
}

}  // namespace runner
