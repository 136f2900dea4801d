#pragma once

#include <algorithm>
#include <list>

namespace faltung {

/// Keeps the few values that were used last.
template <class Key, class Value>
class RecentCache {
public:
    explicit RecentCache(std::size_t capacity) : m_capacity(capacity) {}

    /// The value for `key`, from `make()` if it is not here. It lives until `capacity` other keys were used.
    template <class Make>
    Value& get(const Key& key, Make make) {
        const auto found = std::ranges::find(m_entries, key, &std::pair<Key, Value>::first);
        if (found != m_entries.end()) {
            m_entries.splice(m_entries.begin(), m_entries, found);
        } else {
            if (m_entries.size() == m_capacity) {
                m_entries.pop_back();
            }
            m_entries.emplace_front(key, make());
        }
        return m_entries.front().second;
    }

private:
    std::size_t m_capacity;
    std::list<std::pair<Key, Value>> m_entries;
};

} // namespace faltung
