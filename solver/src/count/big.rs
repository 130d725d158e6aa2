//! Counts of layouts, which outgrow `f64` on a board of a few thousand cells.

use std::iter::Sum;
use std::ops::{Add, Mul};

/// 2 to the power of 256.
const BASE: f64 = f64::from_bits((1023 + 256) << 52);

/// A number that is never negative, with the precision of `f64` and no limit to its range. It is
/// zero only if it truly is, so "certainly safe" never comes from rounding.
#[derive(Clone, Copy)]
pub(crate) struct Big {
    /// Zero, or from 1 up to `BASE`.
    digits: f64,
    exponent: i32,
}

impl Big {
    pub const ZERO: Self = Self { digits: 0.0, exponent: i32::MIN / 4 };

    pub fn new(value: f64) -> Self {
        Self::normal(value, 0)
    }

    fn normal(mut digits: f64, mut exponent: i32) -> Self {
        if digits == 0.0 {
            return Self::ZERO;
        }
        while digits >= BASE {
            (digits, exponent) = (digits / BASE, exponent + 1);
        }
        while digits < 1.0 {
            (digits, exponent) = (digits * BASE, exponent - 1);
        }
        Self { digits, exponent }
    }

    /// The ways to choose `k` of `n`.
    pub fn binomial(n: usize, k: usize) -> Self {
        (0..k.min(n - k)).fold(Self::new(1.0), |ways, i| ways * ((n - i) as f64 / (i + 1) as f64))
    }

    pub fn is_zero(self) -> bool {
        self.digits == 0.0
    }

    /// Its part of `whole`, which is no smaller. A part that isn't zero is at least 1e-231.
    pub fn share_of(self, whole: Self) -> f64 {
        self.digits / whole.digits * BASE.powi((self.exponent - whole.exponent).max(-2))
    }
}

impl Add for Big {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (large, small) =
            if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        match large.exponent - small.exponent {
            0 => Self::normal(large.digits + small.digits, large.exponent),
            1 => Self::normal(large.digits + small.digits / BASE, large.exponent),
            _ => large,
        }
    }
}

impl Sum for Big {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl Mul for Big {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::normal(self.digits * other.digits, self.exponent + other.exponent)
    }
}

impl Mul<f64> for Big {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::normal(self.digits * factor, self.exponent)
    }
}
