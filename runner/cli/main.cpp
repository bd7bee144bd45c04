#include "cli/program.hpp"

int main(int count, char** arguments) {
    return runner::run_program({arguments + (count > 0 ? 1 : 0), arguments + count});
}
