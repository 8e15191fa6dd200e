#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace corella {

// A few threads behind a bounded queue. It pushes back when full, and never discards a task.
class FinderPool {
 public:
  using Task = std::function<void()>;  // must not throw

  FinderPool(unsigned threads, std::size_t queue_capacity);
  FinderPool(const FinderPool&) = delete;
  FinderPool& operator=(const FinderPool&) = delete;
  // Finishes every task first.
  ~FinderPool() = default;

  void submit(Task task);

 private:
  void work(const std::stop_token& closing);

  std::size_t capacity_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Task> queue_;
  std::vector<std::jthread> threads_;
};

}  // namespace corella
