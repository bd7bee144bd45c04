#include "capture/watched_program.hpp"

#include "system/host.hpp"
#include "text/text.hpp"
#include "watch/protocol.hpp"

namespace runner {

namespace {

/// With whole paths, since the program may change its working directory.
std::string one_to_a_line(std::vector<std::string> libraries) {
    for (std::string& library : libraries) {
        if (library.find('/') != std::string::npos) library = fs::absolute(library);
    }
    return joined(libraries, "\n");
}

}  // namespace

fs::path watching_library() {
    fs::path library = install_root() / "lib/clrunner" / watch::library_name;
    if (!is_file(library)) throw Refusal{"the installation lacks {}", library.string()};
    return library;
}

TextMap watching_variables(const std::vector<std::string>& libraries, bool are_asked_for,
                           const fs::path& room) {
    std::vector<std::string> in_vendors = libraries;
    for (const std::string& named : split(environment("OCL_ICD_FILENAMES"), ":")) {
        const auto found = std::ranges::find(in_vendors, named);
        if (!are_asked_for && found != in_vendors.end()) in_vendors.erase(found);
    }
    for (const char* name : {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH"})
        are_asked_for = are_asked_for || !environment(name).empty();
    using namespace watch::variable;
    return {{"OCL_ICD_VENDORS",
             watching_library().parent_path().string() + mark_of_vendors + watch::library_name},
            {"OCL_ICD_FILENAMES", watching_library()},
            {drivers, one_to_a_line(libraries)},
            {vendor_drivers, one_to_a_line(in_vendors)},
            {own_vendors, are_asked_for ? "" : "1"},
            {folder, room},
            {kernels, ""},
            {launches, ""},
            {every_call, ""},
            {profile, ""},
            {edits, ""}};
}

TextMap cache_bypass_variables(const fs::path& scratch) {
    // The last two are tinygrad's, in its older and newer releases.
    TextMap variables{{"PYOPENCL_NO_CACHE", "1"},
                      {"OPENCV_OPENCL_CACHE_ENABLE", "0"},
                      {"GGML_OPENCL_KERNEL_CACHE_DIR", "off"},
                      {"DISABLE_COMPILER_CACHE", "1"},
                      {"CCACHE", "0"}};
    for (const char* name : {"CLFFT_CACHE_PATH", "CLBLAS_CACHE_PATH", "VIENNACL_CACHE_PATH"}) {
        if (!environment(name).empty()) variables[name] = scratch / "";
    }
    const fs::path cache = environment("XDG_CACHE_HOME").empty() ? environment("HOME") + "/.cache"
                                                                 : environment("XDG_CACHE_HOME");
    if (!is_folder(cache / "hashcat")) return variables;
    // hashcat has no switch, so it gets a cache folder that has all but its own part.
    for (const fs::path& entry : entries_of(cache)) {
        if (entry.filename() != "hashcat")
            fs::create_symlink(fs::absolute(entry), scratch / entry.filename());
    }
    variables["XDG_CACHE_HOME"] = scratch;
    return variables;
}

}  // namespace runner
