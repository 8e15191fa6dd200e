#include "cyclefinder/pool.hpp"

namespace corella {

FinderPool::FinderPool(unsigned threads, std::size_t queue_capacity) : capacity_{queue_capacity} {
  for (unsigned i = 0; i < threads; ++i) {
    threads_.emplace_back([this](const std::stop_token& closing) { work(closing); });
  }
}

void FinderPool::submit(Task task) {
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [&] { return queue_.size() < capacity_; });
  queue_.push_back(std::move(task));
  changed_.notify_all();
}

void FinderPool::work(const std::stop_token& closing) {
  std::unique_lock lock{mutex_};
  while (changed_.wait(lock, closing, [&] { return !queue_.empty(); })) {
    const Task task = std::move(queue_.front());
    queue_.pop_front();
    changed_.notify_all();
    lock.unlock();
    task();
    lock.lock();
  }
}

}  // namespace corella
