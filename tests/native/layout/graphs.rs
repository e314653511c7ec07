use crate::support::{for_seeds, pick};
use hoplab::layout::text::Font;
use hoplab::layout::{Arc, Flow, arrange, list};
use kurbo::{Rect, Size};

fn arc(from: usize, to: usize) -> Arc {
    Arc { from, to, label: Size::new(60.0, 25.0), flow: Flow::Onward }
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
                flow: pick(
                    rng,
                    &[Flow::Onward, Flow::Onward, Flow::Onward, Flow::Aside, Flow::Reply],
                ),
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
fn a_huge_fan_is_wrapped_into_the_shape_of_a_screen() {
    const QUEUES: usize = 20_000;
    let arcs: Vec<_> = (1..=QUEUES).map(|to| arc(0, to)).collect();
    let areas = areas(&vec![Size::new(140.0, 50.0); QUEUES + 1], &arcs);
    let all = areas.iter().fold(areas[0], |all, one| all.union(*one));
    assert!((1.0..2.5).contains(&(all.width() / all.height())), "{all:?}");
    assert!(areas[1..].iter().all(|queue| queue.x0 > areas[0].x1));
}

#[test]
fn the_edges_of_a_shuffled_tree_do_not_cross() {
    for_seeds(100, |rng| {
        let mut name: Vec<_> = (0..14).collect();
        rng.shuffle(&mut name);
        let mut arcs: Vec<_> = (1..14).map(|to| arc(name[rng.usize(..to)], name[to])).collect();
        rng.shuffle(&mut arcs);
        let areas = areas(&[Size::new(140.0, 50.0); 14], &arcs);
        for (a, b) in arcs.iter().flat_map(|a| arcs.iter().map(move |b| (a, b))) {
            if areas[a.from].x0 == areas[b.from].x0 && areas[a.from].y0 < areas[b.from].y0 {
                assert!(areas[a.to].y0 < areas[b.to].y0);
            }
        }
    });
}

#[test]
fn a_long_name_takes_two_lines_broken_after_a_dot() {
    let wrap = |name: &str| Font::Title.wrap(name, 200.0, 250.0);
    assert_eq!(wrap("orders.created"), "orders.created");
    assert_eq!(wrap("two\nlines"), "two lines");
    assert_eq!(
        wrap("billing.service.event.invoice.changed"),
        "billing.service.event.\ninvoice.changed"
    );
    assert_eq!(
        wrap("billing-service-invoices-changed-today"),
        "billing-service-\ninvoices-changed-today"
    );
    for name in ["x".repeat(255), "订单🐇".repeat(20), format!("a.{}", "b".repeat(60))] {
        let title = wrap(&name);
        assert_eq!(title.lines().filter(|line| Font::Title.width(line) <= 250.0).count(), 2);
        assert!(title.matches('…').count() <= 1, "{title}");
    }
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

#[test]
fn in_a_list_nothing_overlaps_and_no_edge_runs_through_a_node() {
    for_seeds(300, |rng| {
        let count = rng.usize(1..12);
        let size = |_| Size::new(f64::from(rng.u32(128..280)), f64::from(rng.u32(48..96)));
        let sizes: Vec<_> = (0..count).map(size).collect();
        let labels = [Size::ZERO, Size::new(60.0, 25.0), Size::new(200.0, 100.0)];
        let arcs: Vec<_> = (0..rng.usize(..=2 * count))
            .map(|_| Arc {
                label: pick(rng, &labels),
                ..arc(rng.usize(..count), rng.usize(..count))
            })
            .collect();
        let (centres, laid) = list(&sizes, &arcs);
        let nodes: Vec<_> = centres
            .iter()
            .zip(&sizes)
            .map(|(at, size)| Rect::from_center_size(*at, *size))
            .collect();
        let mut taken = nodes.clone();
        for (arc, (curve, centre)) in arcs.iter().zip(&laid) {
            assert!(nodes[arc.from].inset(1.0).contains(curve.eval(0.0)));
            assert!(nodes[arc.to].inset(1.0).contains(curve.eval(1.0)));
            for point in (0..200).map(|step| curve.eval(f64::from(step) / 200.0)) {
                assert_eq!(nodes.iter().find(|it| it.inset(-1.0).contains(point)), None);
            }
            if arc.label.width > 0.0 {
                assert!(curve.squared_distance(*centre) < 1.0, "{centre:?} is off {curve:?}");
                taken.push(Rect::from_center_size(*centre, arc.label).inset(-0.5));
            }
        }
        for (at, area) in taken.iter().enumerate() {
            assert_eq!(taken[..at].iter().find(|other| other.overlaps(*area)), None, "{area:?}");
        }
    });
}

#[test]
fn in_a_list_a_consumer_hangs_straight_under_a_queue_that_also_has_dead_letters() {
    let arcs =
        [arc(0, 1), Arc { flow: Flow::Aside, ..arc(1, 2) }, Arc { label: Size::ZERO, ..arc(1, 3) }];
    let (_, laid) = list(&[Size::new(150.0, 58.0); 4], &arcs);
    assert!(laid[2].0.bounding_box().width() < 1.0);
}
