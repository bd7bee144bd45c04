#include "config/axes.hpp"

#include "config/data_files.hpp"
#include "config/limits.hpp"
#include "config/numbers.hpp"
#include "config/values.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace runner {
namespace {

template <class Read>
auto read_each(const JobSpec& spec, const std::string& key, const Read& read) {
    std::vector<decltype(read(Node{}))> values;
    if (const NodePtr node = spec.find(key)) {
        for (const NodePtr& item : items_of(node)) values.push_back(read(*item));
    }
    return values;
}

template <NamedChoice Choice>
std::vector<Choice> read_choices(const JobSpec& spec, const std::string& key) {
    return read_each(spec, key, [&](const Node& item) { return read_choice<Choice>(item, key); });
}

/// "" stands for the plugin's own kernel, so that a sweep can set the two side by side.
std::string read_kernel(const Node& item) {
    if (item.scalar().empty()) return "";
    std::string path = read_path(item);
    if (!is_file(path)) item.place.refuse("there is no kernel file {}", path);
    return path;
}

Method read_method(const JobSpec& spec) {
    Method method;
    const auto count = [&](const char* key, std::uint64_t& value, std::int64_t min,
                           std::int64_t max) {
        if (const NodePtr node = spec.find(key)) {
            value = static_cast<std::uint64_t>(read_integer(*node, key, min, max));
        }
    };
    const NodePtr iterations = spec.find("iterations");
    if (iterations && folded(trimmed(iterations->scalar())) != "auto") {
        count("iterations", method.iterations, 1, limits::iterations);
    }
    count("warmup", method.warmup, 0, limits::iterations);
    count("seed", method.seed, 0, INT64_MAX);
    if (const NodePtr node = spec.find("timeout"))
        method.timeout_s = at_place(*node, parse_seconds);
    if (const NodePtr node = spec.find("verify"))
        method.verify = read_choice<Verify>(*node, "verify");
    return method;
}

/// Files with one name are told apart by as many of their folders as it takes.
void label_alike_files(const std::vector<std::string>& paths, Job& job) {
    std::map<std::string, std::set<std::string>> by_name;
    for (const std::string& path : paths) by_name[fs::path{path}.filename()].insert(path);
    for (const auto& [name, alike] : by_name) {
        if (alike.size() < 2) continue;
        const std::string& first = *alike.begin();
        const auto differing = std::ranges::mismatch(first, *alike.rbegin()).in1 - first.begin();
        const std::size_t shared = first.rfind('/', static_cast<std::size_t>(differing) - 1) + 1;
        for (const std::string& path : alike) job.file_labels[path] = path.substr(shared);
    }
}

template <class T>
bool allows(const std::vector<T>& axis, const T& value) {
    return axis.empty() || std::ranges::find(axis, value) != axis.end();
}

}  // namespace

std::uint64_t Axes::count() const {
    std::uint64_t product = 1;
    const auto times = [&](const auto& axis) {
        product = std::min(product * std::max<std::uint64_t>(axis.size(), 1), limits::cases + 1);
    };
    times(devices);
    times(sizes);
    times(builds);
    times(caches);
    times(queues);
    times(lead_ins);
    times(kernels);
    times(build_options);
    for (const auto& [name, values] : params) times(values);
    return product;
}

Case Axes::at(std::uint64_t position) const {
    const auto pick = [&position](const auto& axis, auto& value) {
        if (axis.empty()) return;
        value = axis[position % axis.size()];
        position /= axis.size();
    };
    Case which;
    pick(sizes, which.size);
    for (const auto& [name, values] : std::views::reverse(params)) pick(values, which.params[name]);
    pick(build_options, which.build_options);
    pick(kernels, which.kernel);
    pick(lead_ins, which.lead_in);
    pick(queues, which.queue);
    pick(caches, which.cache);
    which.build = is_module_path(which.kernel) ? Build::spirv : Build::source;
    pick(builds, which.build);
    pick(devices, which.device);
    return which;
}

bool Axes::contains(const Case& which) const {
    const auto holds_value = [&](const auto& axis) {
        const auto asked = which.params.find(axis.first);
        return allows(axis.second, asked != which.params.end()
                                       ? asked->second
                                       : which.job->plugin->parameter(axis.first)->fallback);
    };
    return allows(devices, which.device) && allows(sizes, which.size) &&
           allows(builds, which.build) && allows(caches, which.cache.value_or(Cache{})) &&
           allows(queues, which.queue.value_or(Queue{})) &&
           allows(lead_ins, which.lead_in.value_or(LeadIn{})) && allows(kernels, which.kernel) &&
           allows(build_options, which.build_options) && std::ranges::all_of(params, holds_value);
}

Axes read_axes(const JobSpec& spec, const Plugin& plugin) {
    Axes axes;
    if (const NodePtr sizes = spec.find("sizes")) axes.sizes = read_sizes(sizes, plugin);
    axes.builds = read_choices<Build>(spec, "build");
    axes.caches = read_choices<Cache>(spec, "cache");
    axes.queues = read_choices<Queue>(spec, "queue");
    axes.lead_ins = read_choices<LeadIn>(spec, "lead_in");
    axes.kernels = read_each(spec, "kernel", read_kernel);
    axes.build_options =
        read_each(spec, "build_options", [](const Node& item) { return trimmed(item.scalar()); });
    for (const auto& [name, given] : spec.params) {
        const Parameter* parameter = plugin.parameter(name);
        if (parameter == nullptr && given.shared) continue;
        if (parameter == nullptr) refuse_parameter(given.entry, {&plugin});
        axes.params[name] = read_parameter_values(given.entry.value, *parameter);
        if (!parameter->is_file()) continue;
        for (const NodePtr& item : items_of(given.entry.value)) {
            const std::string path = read_path(*item);
            const auto check = parameter->type == ParameterType::input ? check_input : check_output;
            at_place(*item, [&](const std::string& /*written*/) { check(path); });
        }
    }
    return axes;
}

Job read_job(const JobSpec& spec, const std::shared_ptr<const Plugin>& plugin, const Axes& axes) {
    Job job;
    job.plugin = plugin;
    job.name = plugin->name;
    job.method = read_method(spec);
    job.place = spec.place.text();
    if (const NodePtr name = spec.find("name")) job.name = one_line(read_text(*name));
    if (const NodePtr reason = spec.find("expect_failure")) {
        job.expect_failure = trimmed(read_text(*reason));
        const std::set<std::string> switches{"true", "false", "yes", "no", "on", "off"};
        if (switches.contains(lower_case(job.expect_failure))) {
            reason->place.refuse("expect_failure takes the reason, not '{}'", reason->text);
        }
    }
    label_alike_files(axes.kernels, job);
    for (const auto& [name, values] : axes.params) {
        if (!plugin->parameter(name)->is_file()) continue;
        std::vector<std::string> paths;
        std::ranges::transform(values, std::back_inserter(paths), to_text);
        label_alike_files(paths, job);
    }
    return job;
}

std::vector<std::uint64_t> default_sizes(const Plugin& plugin) {
    const Place place{std::make_shared<const Origin>(Origin{plugin.path + ": default sizes", ""})};
    return read_sizes(
        std::make_shared<const Node>(Node{Node::Kind::scalar, place, plugin.default_sizes}),
        plugin);
}

void refuse_parameter(const Entry& entry, const std::vector<const Plugin*>& plugins) {
    std::set<std::string> names;
    std::set<std::string> known;
    for (const Plugin* plugin : plugins) {
        names.insert(plugin->name);
        for (const Parameter& parameter : plugin->parameters) known.insert(parameter.name);
    }
    const Node& key = *entry.written;
    key.place.refuse("unknown parameter '{}' for {}{}", key.text,
                     joined({names.begin(), names.end()}),
                     suggestion(key.text, {known.begin(), known.end()}));
}

}  // namespace runner
