// A pass of any of these sweeps reads 131,072 lines.
mod grid {
    pub struct Mesh {
        pub cells: Vec<u64>,
    }

    impl Mesh {
        #[inline(never)]
        pub fn sweep(&self, key: u64) -> u64 {
            self.cells.iter().step_by(8).fold(0, |sum: u64, cell| sum.wrapping_add(cell ^ key))
        }
    }

    pub trait Norm {
        fn norm(&self) -> u64;
    }

    impl Norm for Mesh {
        #[inline(never)]
        fn norm(&self) -> u64 {
            let mut sum = 1u64;
            for cell in self.cells.iter().step_by(8) {
                sum = sum.wrapping_mul(*cell | 3);
            }
            sum
        }
    }
}

fn main() {
    use grid::Norm;
    let mesh = grid::Mesh { cells: vec![1; 1 << 20] };
    println!("{} {}", (0..3).fold(0, |all, key| all ^ mesh.sweep(key)), mesh.norm());
}
