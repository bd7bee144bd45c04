#include "config/schema.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "model/judgement.hpp"

namespace runner {

Action declare_schema(CLI::App& /*app*/) {
    return [] {
        print_result(json_text(config_schema(), 2) + "\n");
        return exit_ok;
    };
}

}  // namespace runner
