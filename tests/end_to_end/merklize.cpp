#include "support/kernel_checks.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(merklize, KernelSandbox)

BOOST_AUTO_TEST_CASE(every_variant_from_two_leaves_up) {
    expect_passes(
        "- {plugin: merklize, sizes: 2..2^17, params: {variant: [per_level, fused, simd]}}",
        17UL * 3);
}

BOOST_AUTO_TEST_CASE(both_vector_widths_whatever_the_processor) {
    expect_passes(
        "- {plugin: merklize, sizes: 2..2^13, build_options: [-DLANES=8, -DLANES=16], "
        "params: {variant: simd}}",
        26);
}

BOOST_AUTO_TEST_CASE(awkward_and_random_work_group_sizes) {
    expect_passes(
        "- {plugin: merklize, sizes: [2, 2^7, 2^13], params: "
        "{variant: [per_level, fused, simd], work_group_size: [1, 3, 33, 255]}}",
        3UL * 3 * 4);
    expect_passes(random_jobs("merklize", "variant: [per_level, fused, simd]", 15), 45);
}

BOOST_AUTO_TEST_CASE(clean_under_oclgrind) {
    expect_clean_under_oclgrind(
        "- {plugin: merklize, sizes: [2, 2^9], params: "
        "{variant: [per_level, fused, simd], work_group_size: [3, 16]}}",
        12);
}

BOOST_AUTO_TEST_CASE(broken_kernels_are_wrong) {
    const auto run = [&](const char* fault) {
        return with_fault("merklize", fault,
                          "size: 256, iterations: 1, params: {variant: per_level}");
    };
    BOOST_TEST(ended(run("NONE"), "passed"));
    BOOST_TEST(ended(run("NO_OP"), "wrong", "slot 128 is ffffffff"));
    BOOST_TEST(ended(run("DROPPED_TAIL"), "wrong", "slot 255 is"));
    BOOST_TEST(ended(run("SWAPPED_BLOCKS"), "wrong", "slot 144 is"));
    BOOST_TEST(ended(run("INNER_NODE"), "wrong", "slot 37 is"));
}

BOOST_AUTO_TEST_CASE(a_wrong_hash_fails_the_known_answer_test) {
    expect(0,
           "cp -r \"$BUILD\"/lib/clrunner/plugins/merklize.* .\n"
           "sed -i 's/_ROOT 11U/_ROOT 3U/' merklize.kernels/blake3.cl");
    BOOST_TEST(ended(record_of("{plugin: ./merklize.so, size: 2, params: {variant: per_level}}"),
                     "wrong", "known-answer test"));
}

BOOST_AUTO_TEST_CASE(the_published_root_is_printed_whole) {
    std::vector<std::uint8_t> bytes(64);
    std::iota(bytes.begin(), bytes.end(), std::uint8_t{0});
    write_values("two.bin", bytes);
    BOOST_TEST(mentions(
        expect(0, "runner \"$SOURCE/configs/merklize.yaml\" --set params.input=two.bin").out,
        "root=4eed7141ea4a5cd4b788606bd23f46e212af9cacebacdc7d1f4c6dc7f2511b98",
        "1 case: 1 passed"));
}

BOOST_AUTO_TEST_CASE(a_padded_file_gives_the_tree_that_b3sum_gives_pair_by_pair) {
    expect(0, R"(
        seq 1000 | dd of=leaves.bin bs=700 count=1 iflag=fullblock status=none
        runner --set plugin=merklize --set 'params={input: leaves.bin, pad: zero, output: tree.bin}'
        cp leaves.bin level && truncate -s 1024 level && touch slots
        while (($(stat -c %s level) > 32)); do
            split -b 64 --filter 'b3sum --raw' level >above
            mv above level && cat level slots >more && mv more slots
        done
        head -c 32 /dev/zero | cat - slots | cmp - tree.bin)");
    BOOST_TEST(fs::file_size("tree.bin") == 1024U);
}

BOOST_AUTO_TEST_CASE(other_sizes_are_refused_with_the_nearest) {
    write("three.bin", std::string(96, 'x'));
    write("ragged.bin", std::string(130, 'x'));
    const auto refused = [&](const std::string& setting) {
        return refusal("--set plugin=merklize --set " + setting);
    };
    BOOST_TEST(mentions(refused("size=1000"), "512 and 1024", "pad: zero"));
    BOOST_TEST(mentions(refused("size=1"), "the smallest is 2"));
    BOOST_TEST(mentions(refused("params.input=three.bin"), "three.bin", "2 and 4", "pad: zero"));
    BOOST_TEST(mentions(refused("params.input=ragged.bin"), "not whole", "4 and 8", "pad: zero"));
    BOOST_TEST(!fs::exists("results"));
}

BOOST_AUTO_TEST_CASE(a_wrong_result_leaves_the_output_file_as_it_was) {
    write("tree.bin", "yesterday");
    BOOST_TEST(ended(with_fault("merklize", "INNER_NODE",
                                "size: 256, params: {variant: per_level, output: tree.bin}"),
                     "wrong"));
    BOOST_TEST(read_file("tree.bin") == "yesterday");
}

BOOST_AUTO_TEST_SUITE_END()
