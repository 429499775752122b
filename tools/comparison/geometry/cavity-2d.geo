// The unit square in n^2 cubes, as OpenFOAM needs it: one layer between two sides.
DefineConstant[ n = 256 ];

Point(1) = {0, 0, 0};
alongX[] = Extrude {1, 0, 0} { Point{1}; Layers{n}; };
floor[] = Extrude {0, 0, 1 / n} { Curve{alongX[1]}; Layers{1}; Recombine; };
box[] = Extrude {0, 1, 0} { Surface{floor[1]}; Layers{n}; Recombine; };

Physical Surface("lid") = {box[0]};
Physical Surface("walls") = {floor[1], box[{3, 5}]};
Physical Surface("sides") = {box[{2, 4}]};
Physical Volume("fluid") = {box[1]};
