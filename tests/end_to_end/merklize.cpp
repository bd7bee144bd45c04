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

BOOST_AUTO_TEST_CASE(chunks_of_any_size_give_the_same_root) {
    const Json all = records_of(
        R"({plugin: merklize, sizes: [2, 4, 2^7, 2^12], iterations: 2, verify: every, queue: [in_order, out_of_order],
        params: {overlap: chunks, chunk_size: [2, 32, 64, 2^11, auto], keep: [tree, root], variant: [per_level, fused, simd]},
        include: [{params: {overlap: none, chunk_size: auto}}]})");
    BOOST_TEST(all_passed(all, 4UL * 2 * 6 * 2 * 3));
    std::map<std::uint64_t, Json> roots;
    for (const Json& record : all) {
        BOOST_TEST(roots.try_emplace(record["size"], record["outputs"]).first->second ==
                   record["outputs"]);
        const bool chunks = record["params"]["overlap"] == "chunks";
        BOOST_TEST(record["phases"].contains("end_to_end") == chunks);
        BOOST_TEST(record["phases"].size() == (chunks ? 1U : 3U));
    }
    expect_passes(
        "- {plugin: merklize, size: 2^19, params: {overlap: chunks, chunk_size: 2^16, host_memory: "
        "[pageable, pinned, mapped, staged]}}",
        4);
    BOOST_TEST(mentions(
        refusal("--set plugin=merklize --set 'params={overlap: chunks, chunk_size: 1000}'"),
        "512 and 1024"));
}

BOOST_AUTO_TEST_CASE(a_streamed_file_that_ends_within_a_chunk_gives_the_same_tree) {
    expect(
        0,
        R"(seq 20000 >leaves.txt; run="runner --set plugin=merklize --set iterations=2 --set params.input=leaves.txt --set params.pad=zero"
        $run --set params.output=whole.bin
        for leaves in 2 128 1024 4096; do
            $run --set "params={overlap: chunks, chunk_size: $leaves, output: chunks.bin}"; cmp whole.bin chunks.bin; rm chunks.bin
            $run --set "params={overlap: chunks, chunk_size: $leaves, keep: root, output: root.bin}"; cmp root.bin <(head -c 64 whole.bin | tail -c 32)
        done)");
}

BOOST_AUTO_TEST_CASE(broken_kernels_are_wrong_on_every_path) {
    expect(0, "seq 20000 | head -c 32768 >leaves.bin || true");
    for (const std::string path :
         {"keep: root", "overlap: chunks", "overlap: chunks, keep: root",
          "overlap: chunks, input: leaves.bin", "overlap: chunks, keep: root, input: leaves.bin"}) {
        const std::string settings =
            "size: 1024, iterations: 1, params: {variant: per_level, chunk_size: 256, " + path +
            "}";
        BOOST_TEST(ended(with_fault("merklize", "NONE", settings), "passed"), path);
        for (const char* fault : {"NO_OP", "DROPPED_TAIL", "SWAPPED_BLOCKS"})
            BOOST_TEST(ended(with_fault("merklize", fault, settings), "wrong", "slot "),
                       path << " " << fault);
    }
}

BOOST_AUTO_TEST_CASE(a_failure_in_the_middle_of_the_pipeline_costs_only_its_case) {
    // Only the sixth of eight chunks has the marked leaf.
    std::vector<std::uint32_t> words(8UL * 2048, 1);
    words[8UL * 1400] = 42;
    write_values("leaves.bin", words);
    write("tree.bin", "yesterday");
    write("k.cl", R"(#include "node.cl"
        kernel void hash_level(global const uint4* leaves, global uint4* tree, ulong leaf_count, ulong count) {
            const ulong i = get_global_id(0);
            if (i >= count) return;
            global const uint4* children = (2 * count == leaf_count ? leaves : tree + 4 * count) + 4 * i;
            hash_node(children, tree + 2 * (count + i), 1);
            if (children->x == 42) tree[2 * (count + i) + (FAR)].x += 1;
        })");
    const Json all = records_of(
        R"({defaults: {plugin: merklize, iterations: 1, kernel: k.cl, params: {variant: per_level, overlap: chunks, chunk_size: 256, input: leaves.bin}},
        jobs: [{build_options: -DFAR=0, params: {output: tree.bin}}, {build_options: "-DFAR=1L<<40"}, {kernel: ""}]})");
    BOOST_TEST(ended(all.at(0), "wrong", "slot 1724 is"));
    BOOST_TEST(read_file("tree.bin") == "yesterday");
    BOOST_TEST((all.at(1)["status"] == "crashed" || all.at(1)["status"] == "error"));
    BOOST_TEST(ended(all.at(2), "passed"));
}

BOOST_AUTO_TEST_CASE(chunks_are_clean_under_oclgrind) {
    expect_clean_under_oclgrind(
        "- {plugin: merklize, sizes: [2, 2^8], params: {variant: fused, work_group_size: 16, "
        "overlap: chunks, chunk_size: 32, keep: [tree, root]}}",
        4);
}

BOOST_AUTO_TEST_SUITE_END()
