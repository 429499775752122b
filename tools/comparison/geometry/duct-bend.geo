// A duct of unit square section in 6 n^3 hexahedra, graded towards the walls; n is even.
// It runs 5 along x, turns through a right angle on a radius of 2.3, and runs 10 along y.
DefineConstant[ n = 24 ];

cornerY[] = {-0.5, 0.5, 0.5, -0.5};
cornerZ[] = {-0.5, -0.5, 0.5, 0.5};
For k In {0:3}
  Point(k + 1) = {-5, cornerY[k], cornerZ[k]};
EndFor
For k In {1:4}
  Line(k) = {k, k % 4 + 1};
EndFor
Curve Loop(1) = {1:4};
Plane Surface(1) = {1};
Transfinite Curve{1:4} = n + 1 Using Bump 0.2;
Transfinite Surface{1};
Recombine Surface{1};

entry[] = Extrude {5, 0, 0} { Surface{1}; Layers{1.5 * n}; Recombine; };
turn[] = Extrude {{0, 0, 1}, {0, 2.3, 0}, Pi / 2} { Surface{entry[0]}; Layers{1.5 * n}; Recombine; };
tail[] = Extrude {0, 10, 0} { Surface{turn[0]}; Layers{3 * n}; Recombine; };

Physical Surface("inlet") = {1};
Physical Surface("outlet") = {tail[0]};
Physical Surface("walls") = {entry[{2:5}], turn[{2:5}], tail[{2:5}]};
Physical Volume("fluid") = {entry[1], turn[1], tail[1]};
