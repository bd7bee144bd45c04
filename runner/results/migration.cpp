#include "results/migration.hpp"

#include "system/secrets.hpp"
#include "text/text.hpp"

#include <algorithm>

namespace runner {
namespace {

/// Up to 1.1, any variable that began like a driver's was recorded. Returns those that should not
/// have been.
TextMap take_private_variables(Json& device) {
    constexpr std::array beginnings{"LP_", "MESA_", "CUDA_", "NEO", "AMD_", "GPU_", "HSA_"};
    TextMap taken;
    for (const auto& [name, value] : device.value("env", TextMap{})) {
        const bool by_its_beginning = std::ranges::any_of(
            beginnings,
            [&text = name](const char* beginning) { return text.starts_with(beginning); });
        if (!is_secret(name, value) && (!by_its_beginning || steers_a_driver(name))) continue;
        taken[name] = value;
        device["env"].erase(name);
    }
    return taken;
}

void hide_in_all_text(Json& json, const Secrets& secrets) {
    if (json.is_string()) secrets.hide_in(json.get_ref<std::string&>());
    if (!json.is_structured()) return;
    for (Json& member : json) hide_in_all_text(member, secrets);
}

void hide_secrets(Json& record) {
    const TextMap variables = take_private_variables(record.at("device"));
    std::string command = record.value("reproduce", "");
    if (variables.empty() && command.find(" --wrap ") == std::string::npos) return;
    Secrets secrets;
    for (const auto& [name, value] : variables) {
        command = replaced(command, " " + shell_word(name + "=" + value) + " ", " ");
        if (is_secret(name, value)) secrets.add(name, value);
    }
    secrets.add_from(command);
    record["reproduce"] = command;
    hide_in_all_text(record, secrets);
}

/// Up to 1.1, a failure was only a sentence.
void add_failure(Json& ended) {
    const auto status = ended.at("status").get<Status>();
    if (status == Status::passed || ended.contains("failure")) return;
    const std::string reason = ended.value("reason", "");
    Failure failure = failure_from_sentence(status, reason);
    for (const char* words : {" does not build", " does not compile"}) {
        if (const std::size_t at = reason.find(words);
            at != std::string::npos && status == Status::error)
            failure = {Stage::set_up, FailureKind::build, reason.substr(0, at)};
    }
    ended["failure"] = failure;
}

/// In 1.1, what concerned no single case was only among the `causes`, and a finding listed the
/// variables that had changed.
void migrate_judgement(Json& judgement) {
    for (Json& finding : judgement["findings"]) {
        const std::string detail = finding.value("detail", "");
        constexpr std::string_view variables = " environment ";
        if (const std::size_t at = detail.find(variables); at != std::string::npos)
            finding["detail"] = detail.substr(0, at + variables.size() - 1);
    }
    for (const std::string& cause : judgement.value("causes", std::vector<std::string>{})) {
        if (const auto kind = choice_named<FindingKind>(cause))
            judgement["findings"].push_back(Finding{*kind});
        if (cause.ends_with("slower than the first"))
            judgement["findings"].push_back(
                Finding{.kind = FindingKind::slower_side, .detail = cause});
    }
}

}  // namespace

void migrate_run_file(Json& run) {
    if (run.contains("criteria")) return;
    for (Json& device : run["drivers"]) take_private_variables(device);
    for (Json& shard : run["shards"]) migrate_run_file(shard);
    if (run.contains("judgement")) return migrate_judgement(run["judgement"]);
    // 1.0 kept only the ids that --baseline had found slower.
    if (!run.contains("slower") || !run["shards"].empty()) return;
    run["judgement"] = {{"exit_code", exit_failed}, {"causes", {"it is slower than its baseline"}}};
    for (const Json& id : run.at("slower"))
        run.at("judgement")["findings"].push_back(Finding{FindingKind::slower, id});
}

void migrate_record(Json& record) {
    if (record.contains("method")) return;
    hide_secrets(record);
    add_failure(record);
    if (record.contains("expect_failure") && !record.contains("expectation"))
        record["expectation"] = Expectation::any_failure(record.value("expect_failure", ""));
}

void migrate_trial(Json& trial) {
    add_failure(trial);
}

}  // namespace runner
