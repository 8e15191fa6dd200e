#include <gmock/gmock.h>

#include <iostream>

// GoogleTest's own main passes when its filter matches nothing.
int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  if (testing::UnitTest::GetInstance()->test_to_run_count() > 0) return status;
  std::cerr << "No test matches the filter " << GTEST_FLAG_GET(filter) << ".\n";
  return 1;
}
