corella_library(trimmer
  SOURCES cpu_trimmer.cpp gpu_trimmer.cpp lane.cpp open.cpp plan.cpp planner.cpp profile.cpp
          recovery.cpp schedule.cpp shapes.cpp
          survival.cpp tuning.cpp
  USES corella::pow corella::gpu corella::kernels)
