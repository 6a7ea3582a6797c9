//! Turns messages into bytes and back. The interposer has no library for that.
//!
//! Both sides come from one build, so the bytes need no names and no version.

pub trait Wire: Sized {
    fn write_to(&self, output: &mut Vec<u8>);

    /// Returns `None` if the input is cut off or malformed.
    fn read_from(input: &mut &[u8]) -> Option<Self>;

    fn to_bytes(&self) -> Vec<u8> {
        let mut output = Vec::new();
        self.write_to(&mut output);
        output
    }

    fn from_bytes(mut input: &[u8]) -> Option<Self> {
        Self::read_from(&mut input)
    }
}

macro_rules! wire_integers {
    ($($integer:ty),*) => {$(
        impl Wire for $integer {
            fn write_to(&self, output: &mut Vec<u8>) {
                output.extend(self.to_le_bytes());
            }

            fn read_from(input: &mut &[u8]) -> Option<Self> {
                let bytes = input.split_off(..size_of::<Self>())?;
                Some(Self::from_le_bytes(bytes.try_into().ok()?))
            }
        }
    )*};
}
wire_integers!(u8, i32, u32, u64, usize);

impl Wire for bool {
    fn write_to(&self, output: &mut Vec<u8>) {
        u8::from(*self).write_to(output);
    }

    fn read_from(input: &mut &[u8]) -> Option<Self> {
        Some(u8::read_from(input)? != 0)
    }
}

/// These bytes are copied in one piece, and not one by one as those of a `Vec<u8>` would be.
#[derive(Clone, Default, Hash)]
pub struct Blob(pub Vec<u8>);

impl Wire for Blob {
    fn write_to(&self, output: &mut Vec<u8>) {
        self.0.len().write_to(output);
        output.extend_from_slice(&self.0);
    }

    fn read_from(input: &mut &[u8]) -> Option<Self> {
        let length = usize::read_from(input)?;
        Some(Self(input.split_off(..length)?.to_vec()))
    }
}

impl Wire for String {
    fn write_to(&self, output: &mut Vec<u8>) {
        Blob(self.clone().into_bytes()).write_to(output);
    }

    fn read_from(input: &mut &[u8]) -> Option<Self> {
        Self::from_utf8(Blob::read_from(input)?.0).ok()
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn write_to(&self, output: &mut Vec<u8>) {
        self.len().write_to(output);
        for item in self {
            item.write_to(output);
        }
    }

    fn read_from(input: &mut &[u8]) -> Option<Self> {
        let length = usize::read_from(input)?;
        (0..length).map(|_| T::read_from(input)).collect()
    }
}

impl<T: Wire> Wire for Option<T> {
    fn write_to(&self, output: &mut Vec<u8>) {
        self.is_some().write_to(output);
        if let Some(value) = self {
            value.write_to(output);
        }
    }

    fn read_from(input: &mut &[u8]) -> Option<Self> {
        if bool::read_from(input)? {
            T::read_from(input).map(Some)
        } else {
            Some(None)
        }
    }
}

/// Implements [`Wire`] for a struct with these fields.
macro_rules! wire_struct {
    ($name:ident { $($field:ident),* }) => {
        impl Wire for $name {
            fn write_to(&self, output: &mut Vec<u8>) {
                $(self.$field.write_to(output);)*
            }

            fn read_from(input: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Wire::read_from(input)?),* })
            }
        }
    };
}

/// Implements [`Wire`] for an enum whose variants have one value or none.
macro_rules! wire_enum {
    ($name:ident { $($variant:ident $(($value:ident))?),* }) => {
        impl Wire for $name {
            fn write_to(&self, output: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $(($value))? => {
                        stringify!($variant).to_owned().write_to(output);
                        $($value.write_to(output);)?
                    }
                )*}
            }

            fn read_from(input: &mut &[u8]) -> Option<Self> {
                match String::read_from(input)?.as_str() {
                    $(stringify!($variant) => {
                        $(let $value = Wire::read_from(input)?;)?
                        Some(Self::$variant $(($value))?)
                    })*
                    _ => None,
                }
            }
        }
    };
}

pub(super) use {wire_enum, wire_struct};
