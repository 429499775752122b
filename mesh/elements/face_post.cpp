#include "mesh/elements/face_post.hpp"

#include <utility>

namespace taiflow {
namespace {

/// A face as it travels: the item, the tag, a count and that many corners.
struct Letter {
  Index item;
  Index tag;
  Corners face;

  void append_to(std::vector<Index>& letters) const {
    letters.insert(letters.end(), {item, tag, face.size()});
    letters.insert(letters.end(), face.begin(), face.end());
  }
};

template <class Visit>
void for_each_letter(const std::vector<Index>& letters, Visit visit) {
  for (std::size_t at = 0; at < letters.size(); at += 3 + letters[at + 2]) {
    visit(Letter{letters[at], letters[at + 1], {&letters[at + 3], letters[at + 2]}});
  }
}

}  // namespace

void FacePost::add(Index item, Index tag, Corners face) {
  Letter{item, tag, face}.append_to(mail_.to(loans_.holder_of(item)));
}

void FacePost::deliver(const std::function<void(Index, Corners)>& visit) {
  constexpr Index none = -1;
  const std::vector<Index> letters = mail_.exchange();
  std::vector<Index> first(loans_.held(), none);  // For each item, a letter to it.
  std::vector<std::pair<Letter, Index>> chain;    // Each letter, and another to the same item.
  for_each_letter(letters, [&](const Letter& letter) {
    Index& head = first[letter.item - loans_.first_held()];
    chain.emplace_back(letter, std::exchange(head, count_of(chain)));
  });
  loans_.for_each_lent([&](int borrower, Index item) {
    for (Index k = first[item]; k != none; k = chain[k].second) {
      chain[k].first.append_to(mail_.to(borrower));
    }
  });
  for_each_letter(mail_.exchange(), [&](const Letter& letter) { visit(letter.tag, letter.face); });
}

}  // namespace taiflow
