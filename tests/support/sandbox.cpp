#include "support/sandbox.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <iostream>

#include "system/host.hpp"
#include "system/process.hpp"
#include "text/text.hpp"

namespace test {

Json Ran::json() const {
    BOOST_TEST_REQUIRE(Json::accept(out), "no JSON; exit code " << code << "\n" << out << err);
    return Json::parse(out);
}

Sandbox::Sandbox() : outer_{fs::current_path()} {
    std::string name = fs::temp_directory_path() / "clrunner tést XXXXXX";
    BOOST_REQUIRE(mkdtemp(name.data()) != nullptr);
    folder = fs::canonical(name);
    fs::current_path(folder);

    const std::string driver = environment("CLRUNNER_TEST_DRIVER");
    variables = {{"PATH", (build_root() / "bin:").string() + environment("PATH")},
                 {"SOURCE", source_root()},
                 {"BUILD", build_root()},
                 {"FIXTURES", build_root() / "tests/fixtures"},
                 {"CLRUNNER_PLUGIN_PATH", ""},
                 {"OCL_ICD_FILENAMES", ""},
                 {"XDG_CACHE_HOME", folder / ".cache"},
                 {"OCL_ICD_VENDORS", driver.empty() ? "pocl.icd" : driver},
                 {"POCL_CACHE_DIR", build_root() / "tests/pocl-cache"},
                 // Or PoCL compiles each kernel again for every work-group size.
                 {"POCL_WORK_GROUP_SPECIALIZATION", "0"}};
}

Sandbox::~Sandbox() {
    std::error_code ignored;
    fs::current_path(outer_, ignored);
    fs::remove_all(folder, ignored);
}

Ran Sandbox::sh(const std::string& script) const {
    // Files, since a pipe would stay open as long as any process that the script left behind.
    const Descriptor out{memfd_create("out", MFD_CLOEXEC)};
    const Descriptor err{memfd_create("err", MFD_CLOEXEC)};
    const int status = reap(start_process(
        {.program = "bash",
         .arguments = {"bash", "-c", ". \"$SOURCE/tests/support/shell.sh\"\n" + script},
         .environment = variables,
         .descriptors = {{STDOUT_FILENO, out.get()}, {STDERR_FILENO, err.get()}}}));
    const auto text = [](const Descriptor& file) {
        return read_file("/proc/self/fd/" + std::to_string(file.get()));
    };
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), text(out), text(err)};
}

Ran Sandbox::expect(int code, const std::string& script) const {
    Ran ran = sh(script);
    BOOST_TEST_REQUIRE(ran.code == code, script << "\nexited with " << ran.code << ", not " << code
                                                << "\n"
                                                << ran.out << ran.err);
    return ran;
}

std::string Sandbox::refusal(const std::string& arguments) const {
    return expect(2, "runner " + arguments).err;
}

Json Sandbox::records(const std::string& arguments) const {
    return sh("runner --json --quiet --no-peak " + arguments).json().at("results");
}

Json Sandbox::records_of(const std::string& yaml) const {
    write(folder / "config.yaml", yaml);
    return records("config.yaml");
}

Json Sandbox::record_of(const std::string& yaml) const {
    const Json all = records_of(yaml);
    BOOST_TEST_REQUIRE(all.size() == 1U);
    return all[0];
}

FakeSandbox::FakeSandbox() {
    variables["OCL_ICD_VENDORS"] = build_root() / "tests/fixtures/libfake_driver.so";
    variables["CLRUNNER_PLUGIN_PATH"] = build_root() / "tests/fixtures/trouble";
}

void skip_suite_without(const fs::path& driver, const fs::path& sandbox) {
    if (fs::exists(driver) || !environment("CLRUNNER_TESTS_SKIP_NOTHING").empty()) return;
    std::cerr << "skipped: there is no driver at " << driver << '\n';
    fs::remove_all(sandbox);
    constexpr int skipped_for_ctest = 77;
    std::_Exit(skipped_for_ctest);
}

fs::path source_root() {
    return CLRUNNER_SOURCE_ROOT;
}

fs::path build_root() {
    return install_root();
}

void write(const fs::path& file, std::string_view bytes) {
    fs::create_directories(fs::absolute(file).parent_path());
    std::ofstream{file, std::ios::binary} << bytes;
}

Json stored_lines(const fs::path& results) {
    Json lines = Json::array();
    for (const std::string& line : split(read_file(results / "results.jsonl"), "\n")) {
        lines.push_back(Json::parse(line));
    }
    return lines;
}

}  // namespace test
