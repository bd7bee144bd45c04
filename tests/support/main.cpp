#define BOOST_TEST_MODULE clrunner
#include <boost/test/unit_test.hpp>
