# What `stride play --video` needs. `./run` installs it on first use.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - mesalib=26.2.3
  - libegl=1.7.0
  - libgl=1.7.0
  - ffmpeg=9.0.2
