// `overlap: none`: all leaves go up, the device builds the tree, and the tree comes down.
#pragma once

#include "checks.hpp"
#include "leaves.hpp"
#include "tree_builder.hpp"

namespace merklize {

class WholeTree {
public:
    static void plan(clr::Plan& plan) {
        plan.mirrored_buffer(plan.size(), sizeof(Node));
        plan.device_buffer(plan.size(), sizeof(Node));
        plan.host_array(plan[keep] == "tree" ? plan.size() : 1, sizeof(Node));
    }

    explicit WholeTree(clr::Context& context)
        : builder_{context},
          leaves_{all_leaves(context)},
          kept_{context.host_output<Node>(context[keep] == "tree" ? context.size() : 1,
                                          leaves_.kind())},
          device_leaves_{context.allocate<Node>(context.size())},
          device_tree_{context.allocate<Node>(context.size())} {}

    void run(clr::Context& context) {
        // Slot 0 is no node, so it is set outside the phases.
        context.store(std::array<Node, 1>{}, device_tree_);
        context.upload_phase(leaves_, device_leaves_);
        context.phase("kernel", work_of(leaves_.size()),
                      [&] { builder_.enqueue(context, device_leaves_, device_tree_); });
        context.transfer_phase("download", kept_.kind(), kept_.size_bytes(),
                               [&] { context.copy(device_tree_, kept_, root_only() ? 1 : 0); });
    }

    Node verified_root(clr::Context& /*context*/) const {
        if (root_only()) {
            expect_slot(1, kept_[0], root_of(leaves_));
            return kept_[0];
        }
        expect_tree(leaves_, kept_);
        return kept_[1];
    }

    void save(clr::Context& context) const { context.write(output, kept_); }

private:
    [[nodiscard]] bool root_only() const { return kept_.size() == 1; }

    static clr::Work work_of(std::uint64_t leaves) {
        return {.bytes = 2 * leaves * sizeof(Node), .items = leaves - 1, .unit = "hashes"};
    }

    TreeBuilder builder_;
    clr::HostArray<Node> leaves_;
    clr::HostArray<Node> kept_;
    clr::Buffer<Node> device_leaves_;
    clr::Buffer<Node> device_tree_;
};

}  // namespace merklize
