//! The work-items and groups that a kernel is launched with.

/// A work-item is known by its slot, which counts through the whole range with the first dimension
/// running fastest.
#[derive(Clone, Debug, PartialEq)]
pub struct WorkRange {
    pub local: Vec<usize>,
    /// Each dimension has this many groups.
    pub groups: Vec<usize>,
    /// The global ids of the first dimension start here.
    pub offset: usize,
}

impl WorkRange {
    pub fn dimensions(&self) -> usize {
        self.local.len()
    }

    pub fn global(&self) -> Vec<usize> {
        let sizes = self.local.iter().zip(&self.groups);
        sizes.map(|(local, groups)| local * groups).collect()
    }

    pub fn group_size(&self) -> usize {
        self.local.iter().product()
    }

    pub fn group_count(&self) -> usize {
        self.groups.iter().product()
    }

    pub fn item_count(&self) -> usize {
        self.group_size() * self.group_count()
    }

    /// Returns the global id without the offset.
    pub fn position(&self, slot: usize, dimension: usize) -> usize {
        let size_of = |dimension: usize| self.local[dimension] * self.groups[dimension];
        let stride: usize = (0..dimension).map(size_of).product();
        slot / stride % size_of(dimension)
    }

    /// Returns the number of the work-item's group among all groups.
    pub fn group_of(&self, slot: usize) -> usize {
        let mut group = 0;
        for dimension in (0..self.dimensions()).rev() {
            let group_id = self.position(slot, dimension) / self.local[dimension];
            group = group * self.groups[dimension] + group_id;
        }
        group
    }

    /// Returns the number of the work-item within its group.
    pub fn local_slot(&self, slot: usize) -> usize {
        let mut local_slot = 0;
        for dimension in (0..self.dimensions()).rev() {
            let local_id = self.position(slot, dimension) % self.local[dimension];
            local_slot = local_slot * self.local[dimension] + local_id;
        }
        local_slot
    }
}
