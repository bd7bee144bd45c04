// One measurement to be made: a workload, a size, a device and its settings.
#pragma once

#include "model/device.hpp"
#include "model/expectation.hpp"
#include "model/settings.hpp"
#include "model/trusted.hpp"
#include "model/tuning.hpp"
#include "model/workload.hpp"

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace runner {

/// What many cases share.
struct Job {
    std::string name;
    std::shared_ptr<const Workload> workload;
    Settings settings;  ///< Those that are no axes.
    std::string place;  ///< file:line:column, for messages.
    /// For files whose names alone do not tell them apart: what stands for each in an id.
    TextMap file_labels;
    TextMap inputs;  ///< For each input parameter's path, where it can be read.
    /// For a described workload: the arguments that pick this job from its config.
    std::vector<std::string> origin;
    std::set<const Setting*> origin_sets;  ///< The axes that the config gives it.
    std::shared_ptr<const TuneSpec> tune;
    /// Of a described workload: its tuned params, also those that --set has fixed, with their
    /// conditions.
    std::shared_ptr<const TuneSpec> tuned_params;
    std::vector<Written> where;  ///< The conditions that name nothing which is searched.
    std::shared_ptr<TrustedDevice> trusted;  ///< Null without `expect_from`.
    std::vector<Driver> defined_drivers;     ///< Also those that it does not run on.
    bool plugin_in_id = false;
    bool names_drivers = false;

    [[nodiscard]] std::string file_label(const std::string& path) const;
};

struct Sabotage {
    Damage damage = Damage::none;
    std::string kernel{};  ///< Empty for all.
};

struct Case {
    std::string id;
    std::shared_ptr<const Job> job;
    std::shared_ptr<const Device> device;
    std::uint64_t asked_size = 0;
    std::uint64_t size = 0;          ///< As the workload plans it.
    std::uint64_t device_bytes = 0;  ///< Likewise; a measure of cost.
    Settings axes;
    Values params;  ///< Only those asked for.
    /// Equal for the sides of one `versus`; 0 for a case that is measured alone.
    std::size_t versus_group = 0;

    std::shared_ptr<const Expectation> expectation;
    /// What the reference takes for the tuned params: their defaults, or the first values that
    /// `where` allows.
    Values reference_params;
    /// Of a search's winner: how many other configurations gave the reference's results.
    std::uint64_t agreeing_trials = 0;
    Sabotage sabotage;
    bool is_trial = false;
    Comparing comparing;
    /// Whether the cause is looked for, if it fails where the trusted device does not.
    bool seeks_cause = true;

    [[nodiscard]] Settings settings() const;
};

using Cases = std::vector<const Case*>;

/// Of a tuned case: the plain case with these values.
Case with_values(Case test_case, const TunedValues& values);

/// With another value of a setting, whether that is an axis or not.
Case varied(Case test_case, Key key, const Value& value);

/// With a changed copy of its job.
Case with_job(Case test_case, const std::function<void(Job&)>& change);
/// Of a described workload: with a changed copy of its description.
Case with_description(Case test_case, const std::function<void(Description&)>& change);
Case resized(Case test_case, std::uint64_t size);
/// So that a run which is not for its results writes over none.
Case without_saving(Case test_case);

/// What it would run with if it were not tuned.
TunedValues untuned_values(const Job& job);

/// The same, but with the reference's values where the conditions rule the defaults out.
TunedValues allowed_defaults(const Case& test_case);

/// A module has no other build.
void settle_build(Case& test_case);

/// Whether a `kernel` setting names a SPIR-V module rather than source.
bool is_module_path(const std::string& kernel);
/// Whether it names a driver's binary.
bool is_binary_path(const std::string& kernel);
inline bool is_compiled_path(const std::string& kernel) {
    return is_module_path(kernel) || is_binary_path(kernel);
}

std::vector<std::string> file_params(const Case& test_case, ParameterType type);

/// The files of its input parameters, or of its description's contents.
std::vector<std::string> data_inputs(const Case& test_case);

/// The settings asked for, as an id spells them. Parameters stand under their own names.
TextMap id_settings(const Case& test_case);

/// Their part of an id: "/a=1,b=2", or "" for none.
std::string id_segment(const TextMap& settings);

/// What stands for the case on the axis of its `versus`.
std::string versus_value(const Case& test_case);

/// [name/]plugin/size/build[/settings]/device
std::string case_id(const Case& test_case);

/// Whether the id contains every one of `filters`, and none of `excludes`.
bool passes_filters(const std::string& id, const std::vector<std::string>& filters,
                    const std::vector<std::string>& excludes = {});

/// Equal for two cases that do the same work in the same way, however they were asked for.
std::string case_identity(const Case& test_case);

/// --set reads a value as YAML if it begins like a list, a map or a quotation.
std::string as_set_value(const std::string& value);

/// The arguments that run this case alone, each after a space. Only a described workload needs its
/// config for that.
std::string reproduce_arguments(const Case& test_case, bool plugin_by_path);

}  // namespace runner
