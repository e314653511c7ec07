use crate::support::{for_seeds, pick};
use hoplab::layout::compact::{self, Cell, Limits};
use hoplab::layout::text::Font;
use hoplab::layout::{Arc, Flow, arrange};
use kurbo::{Insets, Rect, Size};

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
fn a_line_is_broken_after_a_space_or_a_separator_or_else_before_a_capital() {
    assert_eq!(Font::Code.fill("format=pdf doc-type=bill", 126.0, 5), "format=pdf \ndoc-type=bill");
    assert_eq!(
        Font::Code.fill("event.questionnaire.update", 126.0, 5),
        "event.\nquestionnaire.\nupdate"
    );
    assert_eq!(
        Font::Code.fill("ExtractedFileStatusExchange", 126.0, 5),
        "ExtractedFile\nStatusExchange"
    );
}

#[test]
fn filled_text_keeps_every_letter_and_its_width() {
    for_seeds(200, |rng| {
        let words =
            (0..rng.usize(..30)).map(|_| pick(rng, &["a", "order.", "订单", "🐇", " ", "W-"]));
        let (text, width) = (words.collect::<String>(), f64::from(rng.u32(20..200)));
        let filled = Font::Code.fill(&text, width, usize::MAX);
        assert_eq!(filled.replace('\n', ""), text);
        assert!(Font::Code.width(&filled) <= width, "{filled}");
        assert!(Font::Code.fill(&text, width, 2).lines().count() <= 2);
    });
}

#[test]
fn compact_cells_keep_apart_and_within_the_width_whatever_the_loops_and_islands() {
    for_seeds(300, |rng| {
        let count = rng.usize(..40);
        let cell = |_| Cell {
            body: Size::new(f64::from(rng.u32(90..200)), f64::from(rng.u32(18..50))),
            margins: Insets::new(pick(rng, &[0.0, 60.0, 120.0]), 0.0, 0.0, pick(rng, &[0.0, 19.0])),
        };
        let cells: Vec<_> = (0..count).map(cell).collect();
        let arcs: Vec<_> = (0..rng.usize(..=2 * count))
            .map(|_| arc(rng.usize(..count), rng.usize(..count)))
            .collect();
        let room = Size::new(pick(rng, &[380.0, 720.0, 1100.0]), 560.0);
        let centres =
            compact::arrange(&cells, &arcs, Limits { room, row_gap: 6.0, is_list: rng.bool() });
        let areas: Vec<_> = cells.iter().zip(centres).map(|(cell, at)| cell.around(at)).collect();
        for (at, area) in areas.iter().enumerate() {
            assert!(area.is_finite() && area.x1 <= room.width + 1.0, "{area:?} in {room:?}");
            assert_eq!(areas[..at].iter().find(|other| other.overlaps(*area)), None, "{area:?}");
        }
    });
}

#[test]
fn the_box_of_a_curve_is_the_one_that_kurbo_gives() {
    for_seeds(200, |rng| {
        let mut point = || (f64::from(rng.i8(-4..4)) * 30.0, f64::from(rng.i8(-4..4)) * 30.0);
        let part = kurbo::CubicBez::new(point(), point(), point(), point());
        let mut curve = hoplab::layout::Curve::default();
        curve.parts.push(part);
        let expected = kurbo::ParamCurveExtrema::bounding_box(&part);
        assert_eq!(curve.bounding_box(), expected, "{part:?}");
    });
}
