// Reads configs within the test's own process.
#pragma once

#include "support/checks.hpp"
#include "support/fake_catalog.hpp"
#include "text/text.hpp"

namespace test {

struct ConfigSandbox : Sandbox {
    Matrix matrix(const std::string& yaml, const Texts& assignments = {}) {
        write("c.yaml", yaml);
        return build_matrix({{"c.yaml"}, {assignments}}, catalog);
    }

    /// The ids, joined by spaces.
    std::string ids(const std::string& yaml, const Texts& assignments = {}) {
        return ids_of(matrix(yaml, assignments));
    }

    std::string refused(const std::string& yaml, const Texts& assignments = {}) {
        return refusal_from([&] { matrix(yaml, assignments); });
    }

    static std::string ids_of(const Matrix& matrix) {
        Texts ids;
        for (const Case& test_case : matrix.cases) ids.push_back(test_case.id);
        return joined(ids, " ");
    }

    FakeCatalog catalog;
};

}  // namespace test
