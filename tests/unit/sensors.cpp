#include "system/sensors.hpp"

#include "support/checks.hpp"

#include <sched.h>

using namespace test;

BOOST_FIXTURE_TEST_SUITE(sensors, Sandbox)

BOOST_AUTO_TEST_CASE(a_card_is_read_through_hwmon) {
    Device card;
    card.type = DeviceType::gpu;
    card.pci = "ffff:03:00.0";
    BOOST_TEST((Sensors{card, folder}.read() == Telemetry{}));
    for (const auto& [file, text] : TextMap{{"current_link_width", "8\n"},
                                            {"hwmon/hwmon4/freq1_input", "2100000000\n"},
                                            {"hwmon/hwmon4/temp1_input", "54500\n"},
                                            {"hwmon/hwmon4/power1_average", "181000000\n"}})
        write("sys/bus/pci/devices/ffff:03:00.0/" + file, text);
    BOOST_TEST((Sensors{card, folder}.read() == Telemetry{2100, 54.5, 181, 8}));
}

BOOST_AUTO_TEST_CASE(a_processor_is_throttled_if_its_count_has_grown) {
    Device processor;
    processor.type = DeviceType::cpu;
    const auto for_each_core = [](const char* file, const char* text) {
        for (int core = 0; core < CPU_SETSIZE; ++core)
            write(fmt::format("sys/devices/system/cpu/cpu{}/{}", core, file), text);
    };
    for_each_core("cpufreq/scaling_cur_freq", "3400123\n");
    for_each_core("thermal_throttle/core_throttle_count", "7\n");
    for (const auto& [file, text] : TextMap{{"hwmon0/name", "nvme\n"},
                                            {"hwmon0/temp1_input", "90000\n"},
                                            {"hwmon1/name", "k10temp\n"},
                                            {"hwmon1/temp1_input", "71000\n"}})
        write("sys/class/hwmon/" + file, text);
    Sensors found{processor, folder};
    found.begin();
    BOOST_TEST((found.read() == Telemetry{3400, 71, 0, 0, false}));
    for_each_core("thermal_throttle/core_throttle_count", "8\n");
    BOOST_TEST(found.read().throttled.value_or(false));
}

BOOST_AUTO_TEST_SUITE_END()
