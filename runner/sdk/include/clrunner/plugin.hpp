// All that a C++ plugin includes. A plugin is a class with
//
//     static constexpr auto info = clrunner::describe({.name = ...}, parameters...);
//     static void plan(clrunner::Plan&);  // optional
//     explicit Workload(clrunner::Context&);
//     void run(clrunner::Context&);
//     void verify(clrunner::Context&);
//     void save(clrunner::Context&);  // optional
//
// followed by CLRUNNER_PLUGIN(Workload).
#pragma once

#include <clrunner/opencl.hpp>

#include <clrunner/context.hpp>
#include <clrunner/elements.hpp>
#include <clrunner/mailboxes.hpp>
#include <clrunner/verify.hpp>

#include <exception>
#include <memory>
#include <string_view>

namespace clrunner::detail {

/// Turns any exception into a status, since none may cross into the runner.
template <class Body>
clrunner_status guarded(const clrunner_host* host, const Body& body) noexcept {
    try {
        body();
        return CLRUNNER_OK;
    } catch (const RunnerFailure& failure) {
        return failure.status();
    } catch (const Failure& failure) {
        return host->fail(host, failure.status(), failure.what());
    } catch (const cl::Error& error) {
        return host->fail_opencl(host, error.what(), error.err());
    } catch (const std::exception& error) {
        return host->fail(host, CLRUNNER_ERROR, error.what());
    } catch (...) {
        return host->fail(host, CLRUNNER_ERROR, "the plugin threw what is no std::exception");
    }
}

template <class Workload>
struct Adapter {
    explicit Adapter(const clrunner_host& host) : context{host}, workload{context} {}

    static clrunner_status plan(const clrunner_host* host) {
        return guarded(host, [&] {
            Plan planned{*host};
            if constexpr (requires { Workload::plan(planned); }) Workload::plan(planned);
        });
    }

    static clrunner_status set_up(const clrunner_host* host, void** state) {
        checks.too_wide = checks.exact = false;
        return guarded(host, [&] { *state = std::make_unique<Adapter>(*host).release(); });
    }

    template <void (Adapter::*Step)()>
    static clrunner_status step(const clrunner_host* host, void* state) {
        return guarded(host, [&] { (static_cast<Adapter*>(state)->*Step)(); });
    }

    static void tear_down(void* state) { delete static_cast<Adapter*>(state); }

    /// All that a `Context` makes is the runner's to poison.
    static clrunner_status poison(const clrunner_host* /*host*/, void* /*state*/) {
        return CLRUNNER_OK;
    }

    void run() { workload.run(context); }
    void verify() {
        workload.verify(context);
        if (!checks.too_wide || checks.exact) return;
        check(context.host().warn(&context.host(),
                                  "the bound of expect_sums() is too wide at this size to see a "
                                  "lost term; add an exact pass with ExactTerms"));
    }
    void save() {
        if constexpr (requires { workload.save(context); }) workload.save(context);
    }

    Context context;
    Workload workload;
};

template <class Workload>
const clrunner_plugin* table() {
    using Calls = Adapter<Workload>;
    constexpr const About& about = Workload::info.about;
    static constexpr clrunner_plugin plugin{
        .struct_size = sizeof(clrunner_plugin),
        .interface_version = CLRUNNER_INTERFACE_VERSION,
        .name = about.name,
        .summary = about.summary,
        .size_unit = about.size_unit,
        .default_sizes = about.default_sizes,
        .flags = std::string_view{about.size_unit} == "bytes" ? CLRUNNER_SIZE_IN_BYTES : 0,
        .parameter_count = Workload::info.parameters.size(),
        .parameters = Workload::info.parameters.data(),
        .plan = Calls::plan,
        .set_up = Calls::set_up,
        .poison = Calls::poison,
        .run = Calls::template step<&Calls::run>,
        .verify = Calls::template step<&Calls::verify>,
        .save = Calls::template step<&Calls::save>,
        .tear_down = Calls::tear_down,
    };
    return &plugin;
}

}  // namespace clrunner::detail

#define CLRUNNER_PLUGIN(Workload)                               \
    extern "C" const clrunner_plugin* clrunner_plugin_entry() { \
        return ::clrunner::detail::table<Workload>();           \
    }
