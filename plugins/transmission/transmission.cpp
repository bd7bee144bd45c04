// A round trip of bytes: copied on the host, uploaded, copied on the device, downloaded.
#include "../common/device_needs.hpp"

#include <cstring>

namespace {

namespace clr = clrunner;

constexpr clr::Choice variant{
    "variant", "Copy kernel; auto is the one for the device", "auto|gpu|cpu", {.tuning = true}};

class Transmission {
public:
    static constexpr auto info =
        clr::describe({.name = "transmission",
                       .summary = "Times a host copy, an upload, a device copy and a download",
                       .size_unit = "bytes",
                       .default_sizes = "8MiB"},
                      clr::host_memory, variant, clr::work_group_size);

    static void plan(clr::Plan& plan) {
        plan.host_array(plan.size(), 1);
        plan.mirrored_buffer(plan.size(), 1);
        plan.mirrored_buffer(plan.size(), 1);
    }

    explicit Transmission(clr::Context& context)
        : source_{shipped::with_64_bit_integers(context).host_array<std::uint8_t>(context.size())},
          staged_{context.host_output<std::uint8_t>(context.size(), context.host_memory())},
          returned_{context.host_output<std::uint8_t>(context.size(), staged_.kind())},
          uploaded_{context.allocate<std::uint8_t>(context.size())},
          copied_{context.allocate<std::uint8_t>(context.size())} {
        const std::string name = context.choose(variant, context.is_cpu() ? "cpu" : "gpu");
        copy_ = context.kernel(name + ".cl", "copy_bytes");
        copy_.bind(uploaded_, copied_, context.size());
        group_ = context.work_group_size({copy_}, name == "cpu" ? 1 : 256);
        items_ = clr::divide_up(context.size(), name == "cpu" ? 256 * 1024 : 16);

        // No byte equals the poison, so even one that did not move shows.
        const clr::Random random = context.random_stream();
        clr::parallel_for(source_.size(), [&](std::uint64_t i) {
            source_[i] = std::min<std::uint8_t>(random.at<std::uint8_t>(i), clr::poison_byte - 1);
        });
    }

    void run(clr::Context& context) {
        const clr::Work read_and_written{.bytes = 2 * source_.size()};
        context.host_phase("host_copy", read_and_written,
                           [&] { std::memcpy(staged_.data(), source_.data(), source_.size()); });
        context.upload_phase(staged_, uploaded_);
        context.phase("kernel", read_and_written,
                      [&] { context.launch(copy_, {items_}, {group_}); });
        context.download_phase(copied_, returned_);
    }

    void verify(clr::Context& /*context*/) const {
        clr::expect_equal("byte", returned_, [&](std::uint64_t i) { return source_[i]; });
    }

private:
    clr::HostArray<std::uint8_t> source_;
    clr::HostArray<std::uint8_t> staged_;
    clr::HostArray<std::uint8_t> returned_;
    clr::Buffer<std::uint8_t> uploaded_;
    clr::Buffer<std::uint8_t> copied_;
    clr::Kernel copy_;
    std::uint64_t group_ = 0;
    std::uint64_t items_ = 0;
};

}  // namespace

CLRUNNER_PLUGIN(Transmission)
