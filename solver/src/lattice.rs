//! Where each cell sits in the solver's arrays, and sets of nearby cells as bits.

use cosweep_engine::{Pos, Size};

/// A cell's index.
pub(crate) type Id = usize;

/// Some of a cell's eight neighbours, a bit each in reading order.
pub(crate) type Around = u8;

/// The margin lets any cell look two steps away without a test for the edge.
#[derive(Clone, Copy)]
pub(crate) struct Lattice {
    pub size: Size,
    pub stride: usize,
}

impl Lattice {
    pub fn new(size: Size) -> Self {
        Self { size, stride: size.cols as usize + 2 }
    }

    pub fn len(self) -> usize {
        (self.size.rows as usize + 4) * self.stride + 2
    }

    pub fn id(self, pos: Pos) -> Id {
        (pos.row as usize + 1) * self.stride + pos.col as usize + 1
    }

    pub fn pos(self, id: Id) -> Pos {
        Pos::new((id / self.stride - 1) as u32, (id % self.stride - 1) as u32)
    }

    /// In reading order.
    pub fn cells(self) -> impl Iterator<Item = Id> {
        let starts = (1..=self.size.rows).map(move |row| self.id(Pos::new(row, 1)));
        starts.flat_map(move |start| start..start + self.size.cols as usize)
    }

    /// In reading order, so `id` is neighbour number `7 - n` of its neighbour number `n`.
    pub fn neighbours(self, id: Id) -> [Id; 8] {
        let (above, below) = (id - self.stride, id + self.stride);
        [above - 1, above, above + 1, id - 1, id + 1, below - 1, below, below + 1]
    }

    pub fn each(self, id: Id, around: Around) -> impl Iterator<Item = Id> {
        let neighbours = self.neighbours(id);
        bits(around.into()).map(move |direction| neighbours[direction % 8])
    }

    /// The cells of a `window` that is centred on `id`.
    pub fn each_in(self, id: Id, window: Window) -> impl Iterator<Item = Id> {
        bits(window).map(move |bit| id + bit / 8 * self.stride + bit % 8 - 3 * self.stride - 3)
    }
}

/// Cells up to three steps from a centre, as rows of eight bits. Those of two cells that are near
/// each other can so be compared.
pub(crate) type Window = u64;

pub(crate) const CENTRE: usize = 3 * 8 + 3;
/// Where the centre's neighbours are.
pub(crate) const NEIGHBOUR_BITS: [usize; 8] = [
    CENTRE - 9,
    CENTRE - 8,
    CENTRE - 7,
    CENTRE - 1,
    CENTRE + 1,
    CENTRE + 7,
    CENTRE + 8,
    CENTRE + 9,
];

/// These neighbours of the cell at `bit`, which is at most two steps from the centre.
pub(crate) fn window(around: Around, bit: usize) -> Window {
    let around = u64::from(around);
    let from_corner = around & 7 | (around & 8) << 5 | (around & 16) << 6 | (around & 0xe0) << 11;
    from_corner << (bit - 9)
}

pub(crate) fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
