# All that a build needs, for machines without root:
#
#   micromamba create -f environment.yml && micromamba activate taiflow
#   cmake --preset conda && cmake --build --preset conda
name: taiflow
channels:
  - conda-forge
dependencies:
  - gcc=16
  - gxx=16
  - binutils
  - cmake>=4.4
  - ninja
  - mpich
  - hdf5=*=mpi_mpich_*
  - cgns
  - metis
  - libboost-devel
  - cli11
  - fmt
  - muparser
  - nlohmann_json
  - pugixml
  - tomlplusplus
