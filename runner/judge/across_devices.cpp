#include "judge/across_devices.hpp"

#include "model/failure.hpp"
#include "results/groups.hpp"
#include "text/text.hpp"

#include <algorithm>

namespace runner {
namespace {

std::vector<std::string> device_labels(const Run& run) {
    std::vector<std::string> labels;
    for (const Record& record : run.records) {
        if (std::ranges::count(labels, record.device.label) == 0) {
            labels.push_back(record.device.label);
        }
    }
    return labels;
}

std::string settle_label(const Run& run, const std::string& asked, const std::string& other_side,
                         const char* option) {
    std::vector<std::string> labels = device_labels(run);
    if (!asked.empty()) {
        if (std::ranges::count(labels, asked) > 0) return asked;
        throw Refusal{"{} has no device '{}'{}", run.folder, asked, suggestion(asked, labels)};
    }
    if (labels.size() > 1) std::erase(labels, other_side);
    if (labels.size() == 1) return labels.front();
    throw Refusal{"{} has the devices {}; choose one with {}", run.folder,
                  labels.empty() ? "of no case" : joined(labels), option};
}

void keep_device(Run& run, const std::string& label) {
    std::erase_if(run.records, [&](const Record& record) { return record.device.label != label; });
    const std::array<std::string, 1> device{"device"};
    for (Record& record : run.records) record.id = id_without(record, device);
    std::erase_if(run.info.not_run,
                  [&](const std::string& id) { return !id.ends_with("/" + label); });
    for (std::string& id : run.info.not_run) id.erase(id.rfind('/'));
}

}  // namespace

void pair_devices(std::vector<Run>& old, Run& now, std::string old_label, std::string new_label) {
    const std::vector<std::string> own = device_labels(now);
    const bool one_folder = old.back().folder == now.folder;
    if (one_folder && own.size() < 2) {
        throw Refusal{"{} has fewer than two devices; name a second folder", now.folder};
    }
    if (one_folder && own.size() == 2 && old_label.empty() && new_label.empty()) {
        old_label = std::ranges::min(own);
    }
    if (new_label.empty() && own.size() == 1) new_label = own.front();
    old_label = settle_label(old.back(), old_label, new_label, "--old-device");
    new_label = settle_label(now, new_label, old_label, "--new-device");
    for (Run& run : old) keep_device(run, old_label);
    keep_device(now, new_label);
}

}  // namespace runner
