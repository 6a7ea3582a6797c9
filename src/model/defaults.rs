//! Keeps default values out of serialised forms.

/// Serves as a field's `skip_serializing_if`. A new field that is left out while it has its default
/// changes no old document and no revision.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
