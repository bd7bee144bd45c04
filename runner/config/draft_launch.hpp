// One kernel's launch in a draft, with a guess for each argument.
#pragma once

#include "config/draft.hpp"
#include "config/draft_names.hpp"
#include "config/kernel_text.hpp"

namespace runner {

struct DraftedLaunch {
    step::Launch launch;
    std::size_t rank = 1;     ///< Its work may grow with this power of `size`: 1, 2 or 3.
    bool needs_room = false;  ///< It has a buffer that `DraftNames::room` counts.
    bool loops = false;
};

DraftedLaunch draft_launch(const Signature& signature, const KernelFile& file,
                           const KernelText& text, DraftNames& names);

}  // namespace runner
