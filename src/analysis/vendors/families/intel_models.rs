//! Lists the names that Intel's Linux driver has given to GPUs that it once knew by PCI id alone.

/// Each entry is the name of a model, and the PCI ids of the devices that have that name.
#[rustfmt::skip]
const MODELS: &[(&str, &[u16])] = &[
    ("HD Graphics 500", &[0x5a85]),
    ("HD Graphics 505", &[0x5a84]),
    ("HD Graphics 510", &[0x1902, 0x1906]),
    ("HD Graphics 515", &[0x191e]),
    ("HD Graphics 520", &[0x1916]),
    ("HD Graphics 530", &[0x1912, 0x191b]),
    ("HD Graphics 615", &[0x591e]),
    ("HD Graphics 620", &[0x5916]),
    ("HD Graphics 630", &[0x5912, 0x591b]),
    ("UHD Graphics 600", &[0x3185]),
    ("UHD Graphics 605", &[0x3184]),
    ("UHD Graphics 620", &[0x5917, 0x3ea0]),
    ("UHD Graphics 630", &[0x3e91, 0x3e92, 0x3e98, 0x3e9b, 0x9bc5, 0x9bc8]),
    ("UHD Graphics 710", &[0x4693]),
    ("UHD Graphics 730", &[0x4682, 0x4692, 0x4c8b, 0xa782]),
    ("UHD Graphics 750", &[0x4c8a]),
    ("UHD Graphics 770", &[0x4680, 0x4690, 0xa780]),
    ("UHD Graphics P750", &[0x4c90]),
    ("UHD Graphics", &[0x9b41, 0x9bc4, 0x9a60, 0x9a68, 0x9a70, 0x9a78, 0x4688, 0x468a, 0x468b]),
    ("UHD Graphics", &[0x4626, 0x4628, 0x462a, 0x46a3, 0x46b3, 0x46c3, 0x46d0, 0x46d1, 0x46d2]),
    ("UHD Graphics", &[0xa720, 0xa721, 0xa788, 0xa78a, 0xa78b, 0xa7a8, 0xa7a9]),
    ("Iris Xe Graphics", &[0x9a40, 0x9a49, 0x4908, 0x46a6, 0x46a8, 0x46aa, 0xa7a0, 0xa7a1]),
    ("Iris Xe MAX Graphics", &[0x4905]),
    ("Arc Graphics", &[0x64a0, 0x7d51, 0x7d55]),
    ("Arc A310 LP Graphics", &[0x56a6]),
    ("Arc A350M Graphics", &[0x5694]),
    ("Arc A370M Graphics", &[0x5693]),
    ("Arc A380 Graphics", &[0x56a5]),
    ("Arc A530M Graphics", &[0x5697]),
    ("Arc A550M Graphics", &[0x5692]),
    ("Arc A570M Graphics", &[0x5696]),
    ("Arc A580 Graphics", &[0x56a2]),
    ("Arc A730M Graphics", &[0x5691]),
    ("Arc A750 Graphics", &[0x56a1]),
    ("Arc A770 Graphics", &[0x56a0]),
    ("Arc A770M Graphics", &[0x5690]),
    ("Arc B370 GPU", &[0xb081, 0xb083]),
    ("Arc B390 GPU", &[0xb080, 0xb082]),
    ("Arc B570 Graphics", &[0xe20c]),
    ("Arc B580 Graphics", &[0xe209, 0xe20b]),
    ("Arc Pro A30M Graphics", &[0x56b0]),
    ("Arc Pro A40/A50 Graphics", &[0x56b1]),
    ("Arc Pro A60 Graphics", &[0x56b3]),
    ("Arc Pro A60M Graphics", &[0x56b2]),
    ("Arc Pro B50 Graphics", &[0xe212]),
    ("Arc Pro B60 Graphics", &[0xe211]),
    ("Data Center GPU Flex 140", &[0x56c1]),
    ("Data Center GPU Flex 170", &[0x56c0]),
    ("Data Center GPU Max 1100", &[0x0bd9, 0x0bda, 0x0bdb]),
    ("Data Center GPU Max 1350", &[0x0bd7, 0x0bd8]),
    ("Data Center GPU Max 1550", &[0x0bd5, 0x0bd6]),
];

pub fn model_of(pci_id: u16) -> Option<&'static str> {
    MODELS
        .iter()
        .find(|(_, ids)| ids.contains(&pci_id))
        .map(|&(model, _)| model)
}
