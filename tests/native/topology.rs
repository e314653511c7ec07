//! The helpers that every layer shares.

use hoplab::topology::fold_case;

#[test]
fn a_letter_folds_to_its_own_small_letter_or_stays() {
    for letter in (char::MIN..=char::MAX).filter(|letter| *letter != 'ς') {
        let folded = fold_case(letter.encode_utf8(&mut [0; 4])).chars().next();
        assert!(folded == Some(letter) || folded == letter.to_lowercase().next(), "{letter}");
    }
}

#[test]
fn words_of_many_languages_match_in_either_case() {
    let words = "order.PAID größe çà-et-œuvre příliš łódź șțăîâ đường ödəniş οδός ώρα заказ ёлка їжак \
        қазақ պատվեր ｏｒｄｅｒ 订单";
    for word in words.split(' ') {
        let capitals = word.to_uppercase().replace("SS", "ẞ");
        assert_eq!(fold_case(&capitals), fold_case(word));
    }
    assert_ne!(fold_case("É"), fold_case("E"));
}
