use crate::support::for_seeds;
use hoplab::layout::text::Font;
use hoplab::layout::{Arc, arrange};
use kurbo::{Rect, Size};

fn arc(from: usize, to: usize) -> Arc {
    Arc { from, to, label: Size::new(60.0, 25.0), beside: false }
}

fn areas(sizes: &[Size], arcs: &[Arc]) -> Vec<Rect> {
    let centres = arrange(sizes, arcs);
    assert_eq!(centres.len(), sizes.len());
    centres.into_iter().zip(sizes).map(|(at, size)| Rect::from_center_size(at, *size)).collect()
}

#[test]
fn no_nodes_overlap_whatever_the_loops_and_islands() {
    for_seeds(300, |rng| {
        let count = rng.usize(..40);
        let size = |_| Size::new(f64::from(rng.u32(90..280)), f64::from(rng.u32(40..80)));
        let sizes: Vec<_> = (0..count).map(size).collect();
        let arcs: Vec<_> = (0..rng.usize(..=2 * count))
            .map(|_| Arc {
                beside: rng.usize(..5) == 0,
                ..arc(rng.usize(..count), rng.usize(..count))
            })
            .collect();
        let areas = areas(&sizes, &arcs);
        for (at, area) in areas.iter().enumerate() {
            assert!(area.is_finite());
            assert_eq!(areas[..at].iter().find(|other| other.overlaps(*area)), None, "{area:?}");
        }
    });
}

#[test]
fn without_cycles_every_arc_points_right_and_has_room_for_its_label() {
    for_seeds(200, |rng| {
        let mut order: Vec<_> = (0..20).collect();
        rng.shuffle(&mut order);
        let forward = |_| {
            let to = rng.usize(1..order.len());
            arc(order[rng.usize(..to)], order[to])
        };
        let arcs: Vec<_> = (0..25).map(forward).collect();
        let areas = areas(&[Size::new(140.0, 50.0); 20], &arcs);
        for arc in arcs {
            assert!(areas[arc.to].x0 - areas[arc.from].x1 >= arc.label.width);
        }
    });
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    const LENGTH: usize = 20_000;
    let arrange = || {
        let arcs: Vec<_> = (1..LENGTH).map(|to| arc(to - 1, to)).collect();
        areas(&vec![Size::new(140.0, 50.0); LENGTH], &arcs)
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(arrange).unwrap();
    assert!(thread.join().unwrap().windows(2).all(|pair| pair[0].x1 < pair[1].x0));
}

#[test]
fn a_long_name_is_shortened_in_the_middle_to_fit() {
    assert_eq!(Font::Title.fit("orders", 150.0), "orders");
    for name in [format!("a{}z", ".service".repeat(20)), format!("a{}z", "订单🐇".repeat(20))] {
        let short = Font::Title.fit(&name, 150.0);
        assert!(Font::Title.width(&short) <= 150.0, "{short}");
        assert!(short.starts_with('a') && short.contains('…') && short.ends_with('z'), "{short}");
    }
}
