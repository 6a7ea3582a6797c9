//! Tests how the strings of each driver family are read.

use std::cmp::Ordering::{Equal, Less};

use itertools::Itertools;
use proptest::prelude::*;
use strum::VariantArray;

use super::{Family, Vendor, Version, parse_stack};
use crate::model::Stack;

const AMD: &str = "AMD Accelerated Parallel Processing";
const INTEL: &str = "Intel(R) OpenCL";
const NEO: &str = "Intel(R) OpenCL Graphics";
const POCL: &str = "Portable Computing Language";

fn stack(platform: &str, platform_version: &str, device: &str, driver: &str) -> Stack {
    Stack {
        platform_name: platform.into(),
        platform_version: platform_version.into(),
        device_name: device.into(),
        driver_version: driver.into(),
        ..Stack::default()
    }
}

/// Asserts that each version is older than every one after it.
fn assert_rising(versions: impl IntoIterator<Item = Version>) {
    let versions = versions.into_iter().collect_vec();
    for (index, older) in versions.iter().enumerate() {
        for newer in &versions[index + 1..] {
            assert_eq!(
                older.compare(newer),
                Some(Less),
                "{older:?} before {newer:?}"
            );
        }
    }
}

#[test]
#[rustfmt::skip]
fn a_stack_gets_its_family_a_clean_name_and_a_short_label() {
    use Family::*;
    for (platform, device, driver, family, name, label) in [
        ("NVIDIA CUDA", "NVIDIA H200", "580.178.04", Nvidia, "NVIDIA H200", "580.178.04"),
        ("ATI Stream", "Cypress", "CAL 1.4.900", Amd, "Cypress", "CAL 1.4.900"),
        (AMD, "gfx90c", "3516.0 (PAL,HSAIL)", Amd, "gfx90c", "3516.0"),
        (AMD, "gfx908:sramecc+:xnack-", "3406.0 (HSA1.1,LC)", AmdRocm, "gfx908", "3406.0"),
        (INTEL, "AMD Ryzen 5 4600H with Radeon Graphics  ", "2025.20.8.0.06_160000", IntelCpu, "AMD Ryzen 5 4600H with Radeon Graphics", "2025.20.8"),
        (INTEL, "Intel(R) HD Graphics 4000", "9.18.10.3165", IntelGpu, "Intel HD Graphics 4000", "9.18.10.3165"),
        (NEO, "Intel(R) Graphics [0x56a0]", "23.35.27191.42", IntelGpu, "Intel Arc A770 Graphics", "23.35.27191.42"),
        (POCL, "cpu-skylake-avx512-12th Gen Intel(R) Core(TM) i7-12700K", "6.0+debian", Pocl, "12th Gen Intel Core i7-12700K", "6.0"),
        (POCL, "pthread-cortex-a55", "3.0-rc2", Pocl, "cortex-a55", "3.0-rc2"),
        ("rusticl", "llvmpipe (LLVM 15.0.6, 256 bits)", "22.3.6", Rusticl, "llvmpipe (256 bits)", "22.3.6"),
        ("Clover", "AMD TURKS (DRM 2.50.0 / 5.15.0-72-generic, LLVM 15.0.7)", "11.1.0-devel (a PPA)", Clover, "AMD TURKS", "11.1.0-devel"),
        ("Apple", "AMD Radeon RX 6600 Compute Engine", "1.2 (Feb 21 2024 21:44:18)", Apple, "AMD Radeon RX 6600", "2024-02-21"),
        ("QUALCOMM Snapdragon(TM)", "QUALCOMM Adreno(TM) 750", "OpenCL 3.0 QUALCOMM build: commit unknown Compiler E031.45.02.06", Adreno, "Adreno 750", "E031.45.02.06"),
        ("Oclgrind", "Oclgrind Simulator", "Oclgrind 21.10", Oclgrind, "Oclgrind Simulator", "21.10"),
        ("Acme", "Rocket", "", Other, "Rocket", "unknown"),
    ] {
        let parsed_stack = parse_stack(&stack(platform, "", device, driver));
        assert_eq!(parsed_stack.family, family, "{device}");
        assert_eq!(parsed_stack.device_name, name);
        assert_eq!(parsed_stack.driver.to_string(), label);
    }
}

#[test]
#[rustfmt::skip]
fn versions_sort_as_each_vendor_numbers_them() {
    let releases: &[(Family, &[&str])] = &[
        (Family::Nvidia, &["96.43", "440.33.01", "440.64", "440.100", "525.60.11", "525.125.06"]),
        (Family::Amd, &["CAL 1.4.900", "CAL 1.4.1720 (VM)", "CAL 1.4.1734", "1214.3 (VM)", "3180.7 (PAL,LC)"]),
        (Family::Amd, &["2.0 (sse2)", "1214.3 (sse2)"]),
        (Family::Amd, &["9.2", "10.3", "10.4", "10.12"]),
        (Family::AmdRocm, &["1.1 (HSA,LC)", "3137.0 (HSA1.1,LC)", "3602.0 (HSA1.1,LC)"]),
        (Family::IntelGpu, &["9.18.10.3165", "10.18.10.3308", "23.20.16.4973", "25.20.100.6326", "32.0.101.5972", "31.0.101.6000"]),
        (Family::IntelGpu, &["16.4.4.47109", "r5.0.63503", "19.32.13826", "22.53.25242.13", "24.05.028454"]),
        (Family::IntelCpu, &["1.1", "1.2.0.76921", "1.2.0.43", "1.2.0.475", "7.6.0.611", "18.1.0.0920", "2023.15.3.0.20_160000", "2023.16.6.0.22_223734"]),
        (Family::Apple, &["1.2(May  5 2014 20:39:23)", "1.2(Jul 20 2018 19:20:00)", "1.2(Jul  6 2020 11:56:19)"]),
        (Family::Pocl, &["0.9", "0.10-pre", "0.10", "3.0-rc2", "3.0-RC10", "3.0", "6.0+debian", "10.0"]),
        (Family::Rusticl, &["25.1.9", "25.2.0-devel", "25.2.0-rc1", "25.2.0", "25.2.6-1", "25.2.6-2"]),
        (Family::PowerVr, &["1.5@3830101", "1.19@6345021", "1.19@6400000"]),
        (Family::Adreno, &[
            "OpenCL 1.1 QUALCOMM 20.00.01",
            "OpenCL 2.0 QUALCOMM build: commit #c0299d7 Date: 12/25/15 Compiler E031.29.00.01",
            "OpenCL 2.0 QUALCOMM build: commit #6ff34ae Date: 01/25/16 Compiler E031.29.00.01",
            "OpenCL 3.0 QUALCOMM build: commit unknown Compiler E031.45.02.06",
        ]),
        (Family::Other, &["Acme v1.9", "Acme v1.10"]),
    ];
    for &(family, texts) in releases {
        assert_rising(texts.iter().map(|text| Version::parse(family, text)));
    }
}

#[test]
fn versions_that_do_not_tell_have_no_order() {
    for (family, a, b, order) in [
        (Family::Other, "build 7f3a2c1", "build 09be114", None),
        (Family::Other, "7301234", "0912345", None),
        (Family::Other, "red 1.0", "blue 2.0", None),
        (Family::Other, "nightly", "nightly", Some(Equal)),
        (Family::IntelGpu, "31.0.101.4032", "24.45.31740", None),
        (Family::IntelGpu, "1.0.0", "24.45.31740", None),
        (Family::Mali, "v1.r32p1", "v1.g6p0", None),
        (Family::Pocl, "6.0", "6.0+debian", Some(Equal)),
        (Family::Beignet, "1.3", "1.3.0", Some(Equal)),
    ] {
        let first = Version::parse(family, a);
        let second = Version::parse(family, b);
        assert_eq!(first.compare(&second), order, "{a}");
    }
}

#[test]
#[rustfmt::skip]
fn the_platform_or_the_os_orders_drivers_that_report_a_constant() {
    let series: &[(&str, &str, &[&str])] = &[
        ("Apple", "1.2 1.0", &["OpenCL 1.2 (Dec 21 2020 17:26:51)", "OpenCL 1.2 (May  8 2021 03:14:28)"]),
        ("ARM Platform", "3.0", &["OpenCL 3.0 v1.r9p0-01eac0.ff", "OpenCL 3.0 v1.r32p1-01eac0.54"]),
        (AMD, "2.0 (sse2)", &["OpenCL 1.1 ATI-Stream-v2.3 (451)", "OpenCL 1.1 AMD-APP-SDK-v2.5 (684.213)", "OpenCL 1.2 AMD-APP (937.2)"]),
    ];
    for (platform, driver, versions) in series {
        let stacks = versions.iter().map(|version| stack(platform, version, "x", driver));
        assert_rising(stacks.map(|stack| parse_stack(&stack).driver));
    }
}

#[test]
fn the_release_of_macos_counts_before_the_date_of_the_build() {
    let driver_on = |os: &str, platform_version| {
        let stack = Stack {
            os: os.into(),
            ..stack("Apple", platform_version, "Apple M1", "1.2 1.0")
        };
        parse_stack(&stack).driver
    };
    assert_rising([
        driver_on("macOS 13.7", "OpenCL 1.2 (Aug  1 2024 10:00:00)"),
        driver_on("Mac OS 14.0.0", "OpenCL 1.2 (Aug  5 2023 10:00:00)"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_device_keeps_its_key_through_renames_and_shares_it_with_no_other() {
    let devices: &[(&str, &[&str])] = &[
        ("NVIDIA CUDA", &["GeForce RTX 3060", "NVIDIA GeForce RTX 3060"]),
        ("NVIDIA CUDA", &["NVIDIA GeForce RTX 3060 Laptop GPU"]),
        (AMD, &["gfx906", "gfx906+sram-ecc", "gfx906:sramecc+:xnack-"]),
        (AMD, &["gfx908"]),
        (NEO, &["Intel(R) Graphics [0xa780]", "Intel(R) UHD Graphics 770 [0xa780]", "Intel(R) UHD Graphics 770"]),
        (NEO, &["Intel(R) Graphics [0x56a1]", "Intel(R) Arc(TM) A750 Graphics"]),
        (NEO, &["Intel(R) Graphics [0x1234]", "Intel(R) Future Graphics [0x1234]"]),
        (NEO, &["Intel(R) Graphics [0x1235]"]),
        (POCL, &["pthread-AMD EPYC", "pthread-haswell-AMD EPYC", "cpu-znver3-AMD EPYC"]),
        (POCL, &["basic-AMD EPYC", "cpu-minimal-haswell-AMD EPYC"]),
        (POCL, &["pthread-AMD EPYC 7662 64-Core Processor"]),
        (INTEL, &["AMD EPYC", "  AMD EPYC   "]),
        ("Clover", &[
            "Radeon RX 570 Series (AMD POLARIS10 / DRM 3.19.0 / 4.14.3-1-MANJARO, LLVM 5.0.0)",
            "AMD Radeon RX 570 Series (radeonsi, polaris10, ACO, DRM 3.57, 6.10.2-main)",
        ]),
        ("rusticl", &["AMD Radeon Graphics (radeonsi, renoir, LLVM 18.1.8, DRM 3.54, 6.6.62)"]),
        ("rusticl", &["AMD Radeon Graphics (gfx1103_r1, LLVM 16.0.6)", "AMD Radeon Graphics (radeonsi, phoenix, ACO)"]),
        ("ARM Platform", &["Mali-G610 r0p0", "Mali-G610 MC6 r0p0"]),
        ("Apple", &["Apple M1"]),
        ("Apple", &["Apple M1 Pro"]),
        ("Acme", &["Rocket"]),
        ("Zenith", &["Rocket"]),
    ];
    let mut keys_of_other_devices = Vec::new();
    for (platform, names) in devices {
        let key_of = |name| parse_stack(&stack(platform, "", name, "1")).device_key;
        let key = key_of(names[0]);
        for name in &names[1..] {
            assert_eq!(key_of(name), key);
        }
        assert!(!keys_of_other_devices.contains(&key), "{key}");
        keys_of_other_devices.push(key);
    }
}

#[test]
#[rustfmt::skip]
fn the_sdk_is_what_the_platform_names_unless_the_user_names_one() {
    for (platform, version, driver, given, sdk) in [
        ("NVIDIA CUDA", "OpenCL 3.0 CUDA 13.0.100", "580.1", None, Some(("CUDA 13.0.100", true))),
        ("NVIDIA CUDA", "OpenCL 3.0 CUDA 13.0.100", "580.1", Some("CUDA 12.4"), Some(("CUDA 12.4", false))),
        ("ATI Stream", "OpenCL 1.1 ATI-Stream-v2.3 (451)", "CAL 1.4.900", None, Some(("ATI-Stream-v2.3 (451)", false))),
        (AMD, "OpenCL 2.1 AMD-APP (3516.0)", "3516.0 (PAL,LC)", None, Some(("AMD-APP (3516.0)", true))),
        (POCL, "OpenCL 3.0 PoCL 7.1  Linux, LLVM 19.1.7, SLEEF", "7.1", None, Some(("LLVM 19.1.7", true))),
        (INTEL, "OpenCL 3.0 LINUX", "2025.20.6.0.04_224945", None, None),
    ] {
        let stack = Stack { sdk: given.map(String::from), ..stack(platform, version, "x", driver) };
        let found = parse_stack(&stack).sdk;
        assert_eq!(found.as_ref().map(|sdk| (&*sdk.name, sdk.bundled)), sdk);
    }
}

#[test]
fn amds_sdks_are_in_one_order_under_all_their_names() {
    let names = [
        "ATI-Stream-v2.0-beta4",
        "ATI-Stream-v2.0.1",
        "Stream SDK 2.1",
        "ATI-Stream-v2.3 (451)",
        "AMD-APP-SDK-v2.4 (595.10)",
        "AMD-APP (923.1)",
        "AMD-APP.dbg (3602.0)",
    ];
    assert_rising(names.map(|name| {
        let stack = Stack {
            sdk: Some(name.into()),
            ..stack(AMD, "", "x", "10.3")
        };
        parse_stack(&stack).sdk.unwrap().version
    }));
}

#[test]
fn the_os_family_is_read_from_the_name_of_the_os() {
    for (os, family) in [
        ("Ubuntu 24.04 on Windows (WSL)", "linux"),
        ("Gentoo", "linux"),
        ("Windows 11", "windows"),
        ("Win7 x64", "windows"),
        ("Darwin 23.1", "macos"),
        ("Mac OS X 10.9", "macos"),
    ] {
        let stack = Stack {
            os: os.into(),
            ..Stack::default()
        };
        assert_eq!(parse_stack(&stack).os_family, family);
    }
}

#[test]
fn keys_are_distinct_and_vendors_parse_from_their_names() {
    let mut keys = Family::VARIANTS.iter().map(|family| family.key());
    assert!(keys.all_unique());

    for &vendor in Vendor::VARIANTS {
        assert_eq!(vendor.to_string().to_lowercase().parse(), Ok(vendor));
    }
}

/// This pattern generates versions in many schemes, from so few numbers that ties are common.
const VERSION: &str = r"(CAL |r|v1\.r|Compiler E|x )?([0-2]|17|100|2023)([.p]([0-2]|10|60000)){0,3}(-rc1|-devel|\+a|-1| \(VM\))?";
/// This pattern mixes any characters with the pieces that the rules look for.
const ANY_STRING: &str =
    r"(cpu-|gfx|AMD-APP \(|Intel |macOS |1\.2 1\.0|\[0x|Date: |[0-9./(),]{1,30}|\PC){0,8}";

proptest! {
    #![proptest_config(crate::fuzz::config())]

    #[test]
    fn fuzz_the_order_of_versions_is_antisymmetric_and_transitive(
        family in prop::sample::select(Family::VARIANTS),
        texts in prop::collection::vec(VERSION, 5),
    ) {
        let versions = texts.iter().map(|text| Version::parse(family, text)).collect_vec();
        for (a, b, c) in itertools::iproduct!(&versions, &versions, &versions) {
            prop_assert_eq!(a.compare(a), Some(Equal));
            prop_assert_eq!(a.compare(b), b.compare(a).map(|order| order.reverse()));
            if let (Some(first), Some(second)) = (a.compare(b), b.compare(c))
                && first.is_le()
                && second.is_le()
            {
                prop_assert_eq!(a.compare(c), Some(first.then(second)));
            }
        }
    }

    #[test]
    fn fuzz_any_strings_get_a_key_and_a_short_label(
        platform in prop::sample::select(&[AMD, INTEL, NEO, POCL, "Apple", "rusticl", "ARM Platform", "QUALCOMM", "NVIDIA", ""]),
        [version, device, driver, os] in [ANY_STRING; 4],
    ) {
        let found = parse_stack(&Stack { os, ..stack(platform, &version, &device, &driver) });
        prop_assert!(found.device_key.starts_with(found.family.key()));
        prop_assert!((1..=25).contains(&found.driver.to_string().chars().count()));
    }
}
