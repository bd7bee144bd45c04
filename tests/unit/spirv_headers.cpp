#include "programs/spirv.hpp"

#include "support/checks.hpp"
#include "text/text.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(spirv_headers)

/// The instructions that are looked at, of a version 1.2 module with the one kernel "add".
std::string small_module(std::uint32_t addressing = 2, std::uint32_t execution_model = 6) {
    const std::vector<std::vector<std::uint32_t>> parts{
        {0x07230203, 0x00010200, 0, 9, 0},
        {0x0003000e, addressing, 2},
        {0x0004000f, execution_model, 7, 0x00646461},
        {0x00050036, 1, 7, 0, 2},
        {0x00010038}};
    std::string bytes;
    for (const auto& words : parts)
        bytes.append(reinterpret_cast<const char*>(words.data()), 4 * words.size());
    return bytes;
}

std::string fault_of(const std::string& bytes) {
    return refusal_from([&] { inspect_spirv(bytes, "m.spv"); });
}

BOOST_AUTO_TEST_CASE(a_module_gives_its_version_and_kernels) {
    const SpirvModule read = inspect_spirv(small_module(), "m.spv");
    BOOST_TEST(joined(read.kernels) == "add");
    BOOST_TEST(takes_version("SPIR-V_1.0 SPIR-V_1.2", read));
    BOOST_TEST(takes_version("SPIR-V_1.4", read));
    BOOST_TEST(!takes_version("SPIR-V_1.0 SPIR-V_1.1", read));
    BOOST_TEST(!takes_version("", read));
}

BOOST_AUTO_TEST_CASE(a_module_cut_anywhere_is_called_truncated) {
    const std::string whole = small_module();
    for (std::size_t length = 4; length < whole.size(); ++length) {
        BOOST_TEST(mentions(fault_of(whole.substr(0, length)), "m.spv", "truncated"));
    }
}

BOOST_AUTO_TEST_CASE(other_files_are_called_what_they_are) {
    BOOST_TEST(mentions(fault_of(""), "empty"));
    BOOST_TEST(mentions(fault_of("; SPIR-V\nOpCapability Kernel"), "a text file"));
    BOOST_TEST(mentions(fault_of("BC\xc0\xde"), "magic number"));
    BOOST_TEST(mentions(fault_of("\x07\x23\x02\x03"), "big-endian"));
    BOOST_TEST(mentions(fault_of(small_module(0, 5)), "Vulkan"));
    BOOST_TEST(mentions(fault_of(small_module(1)), "32-bit"));
    BOOST_TEST(mentions(fault_of(small_module() + std::string(4, '\0')), "damaged"));
}

BOOST_AUTO_TEST_SUITE_END()
